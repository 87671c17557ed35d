package eval

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/source"
)

func TestWhatTestsMean(t *testing.T) {
	byDefault := Situation{OnROCm: true, DefaultOptions: true}
	for _, test := range []struct {
		condition                       string
		byDefault, compiling, elsewhere Truth
	}{
		{"USE_ROCM", Yes, Yes, No},
		{"NOT LIB_HIP", No, No, Yes},
		{"USE_HIP EQUAL 1", Yes, Yes, No},
		{`GPU STREQUAL "HIP"`, Yes, Yes, No},
		{`GPU STREQUAL "CUDA"`, No, No, Doubtful},
		{"TRUE", Yes, Yes, Yes},
		// Guesses, which never take a source out of the check.
		{"USE_CUDA", No, Doubtful, Doubtful},
		{"ROCM_HOME", Yes, Doubtful, No},
		{"DEFINED USE_HIP", Yes, Doubtful, No},
		{`USE_HIP STREQUAL ""`, No, Doubtful, Yes},
		{`GPU STREQUAL "cpu"`, No, Doubtful, Doubtful},
		// Options of a platform, under which check reports nothing.
		{"MY_LIB_USE_HIP", Doubtful, Yes, Doubtful},
		{"GPU STREQUAL VARIANT_ROCM", Doubtful, Yes, Doubtful},
		{"GPU STREQUAL VARIANT_CUDA", Doubtful, No, Doubtful},
		{`GPU MATCHES "HIP|CUDA"`, Doubtful, Yes, Doubtful},
		// Neither.
		{"OLD_ROCM", Doubtful, Doubtful, Doubtful},
		{"HIP_GRAPHS", Doubtful, Doubtful, Doubtful},
		{"WITH_TESTS", No, Maybe, Maybe},
	} {
		s := NewScript(outline.Parse(&source.File{Path: "/a.cmake", Text: "if(" + test.condition + ")"}))
		c := s.Chains[0].Branches[0].Test
		got := []Truth{s.In(byDefault).Holds(c), s.In(compiling).Holds(c), s.In(Situation{}).Holds(c)}
		if want := []Truth{test.byDefault, test.compiling, test.elsewhere}; !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", test.condition, got, want)
		}
	}
}

// compile returns the compilations of a project in memory, and whether each source is compiled.
func compile(t *testing.T, files map[string]string) (*Compilations, map[string]Truth) {
	t.Helper()
	tree, overlay := project.OpenTree(filepath.ToSlash(t.TempDir())), map[string]*string{}
	for name, text := range files {
		overlay[tree.Abs(name)] = &text
	}
	tree = tree.With(overlay)
	found, compiled := FindCompilations(tree, tree.Listing().Files), map[string]Truth{}
	for file, listing := range found.Sources {
		compiled[tree.Rel(file)] = listing.Compiled
	}
	return found, compiled
}

func TestVariablesAcrossFiles(t *testing.T) {
	_, got := compile(t, map[string]string{
		"CMakeLists.txt": `
			set(list replaced.cu)
			set(list top.cu dropped.cu)
			include(more.cmake)
			add_subdirectory(sub)
			add_library(a ${list})`,
		"more.cmake":         "list(APPEND list included.cu)\nif(USE_HIP)\nlist(REMOVE_ITEM list dropped.cu)\nendif()",
		"sub/CMakeLists.txt": "if(OPTION)\nset(list ${list} inner.cu)\nendif()\nlist(FILTER list EXCLUDE REGEX ^inc|^dro)\nadd_library(b ${list})",
	})
	want := map[string]Truth{
		"top.cu": Yes, "included.cu": Yes, "dropped.cu": No,
		"sub/top.cu": Yes, "sub/inner.cu": Maybe, "sub/included.cu": No, "sub/dropped.cu": No,
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestADefineHasItsOwnLine(t *testing.T) {
	found, _ := compile(t, map[string]string{"Makefile": "F = -DA_HIP_GRAPHS # -DB_HIP\nF += -DA_HIP\nG = -DA_HIP\n"})
	want := []Setting{{"A_HIP_GRAPHS", Place{"Makefile", 1}}, {"A_HIP", Place{"Makefile", 2}}}
	if !slices.Equal(found.Defines, want) {
		t.Errorf("got %v, want %v", found.Defines, want)
	}
}

// Each shape takes minutes if a command copies the list or the variables.
func TestLongLists(t *testing.T) {
	const count = 20_000
	for _, line := range []string{"list(APPEND s a%d.cu)", "set(s ${s} a%d.cu)", "if(A)\nset(s a%d.cu)\nendif()", "set(v%d 1)\nfunction(f)\nadd_library(x b%[1]d.cu)\nendfunction()"} {
		var text strings.Builder
		for i := range count {
			fmt.Fprintf(&text, line+"\n", i)
		}
		if _, got := compile(t, map[string]string{"CMakeLists.txt": text.String() + "add_library(x ${s})"}); len(got) != count {
			t.Errorf("%q: %d sources, want %d", line, len(got), count)
		}
	}
}
