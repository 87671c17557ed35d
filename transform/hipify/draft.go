package hipify

import (
	"fmt"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/hipifymap"
	"github.com/hipshift/hipshift/transform/internal/source"
)

// draft is a file as PyTorch's hipify converts it, but for its includes of project headers,
// which depend on other files.
type draft struct {
	generated    bool // it is itself a twin, and nothing else is set
	text         string
	changed      bool
	needsRuntime bool
	includes     []inclusion
}

// inclusion is the path in an #include.
type inclusion struct {
	source.Span
	quoted bool
}

func newDraft(table *hipifymap.Table, file string) (*draft, error) {
	content, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	original := string(content)
	if hasMarker(original) {
		return &draft{generated: true}, nil
	}
	text := table.Replace(original)
	if path.Base(file) == "CMakeLists.txt" {
		text = cuExtension().ReplaceAllString(strings.NewReplacer("CUDA", "HIP", "THC", "THH").Replace(text), ".hip")
	}
	text, launches, err := rewriteLaunches(text, torchLaunch)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if extension := path.Ext(file); (extension == ".cu" || extension == ".cuh") && !strings.Contains(file, "PowKernel") {
		text = standardMath().ReplaceAllString(text, "::$1(")
	}
	d := &draft{text: text, needsRuntime: needsRuntime(text, launches), includes: inclusions(text)}
	d.changed = text != original || launches > 0 || d.needsRuntime
	return d, nil
}

var cuExtension = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\.cu\b`) })

// standardMath finds the functions that PyTorch's hipify takes from the global namespace in device code.
var standardMath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`std::(max|min|ceil|floor|exp|log|pow|fabs|fmod|remainder|frexp)\(`)
})

func hasMarker(text string) bool {
	rest, ok := strings.CutPrefix(strings.TrimPrefix(text, source.ByteOrderMark), rules.TwinMarker)
	return ok && strings.IndexAny(rest, "\r\n") == 0
}

// needsRuntime reports whether hipify adds the runtime's header, which nvcc includes unasked.
func needsRuntime(text string, launches int) bool {
	has := func(texts ...string) bool {
		return slices.ContainsFunc(texts, func(part string) bool { return strings.Contains(text, part) })
	}
	return (launches > 0 || has("hipLaunchKernelGGL", "__global__", "__shared__", "__syncthreads(")) &&
		!has(`#include "hip/hip_runtime.h"`, `#include <hip/hip_runtime.h>`, `#include "hip/hip_runtime_api.h"`, `#include <hip/hip_runtime_api.h>`)
}

// inclusions finds what hipify takes for an include. It knows one spacing and looks in comments
// too, which decides whether a file gets a twin.
func inclusions(text string) (found []inclusion) {
	for _, form := range []struct{ opening, closing string }{{`#include "`, `"`}, {`#include <`, ">"}, {`#define THC_GENERIC_FILE "`, `"`}} {
		for at := 0; ; {
			skipped := strings.Index(text[at:], form.opening)
			if skipped < 0 {
				break
			}
			at += skipped + len(form.opening)
			if length := strings.IndexAny(text[at:], form.closing+"\n"); length > 0 && text[at+length] != '\n' {
				found = append(found, inclusion{source.Span{Start: at, End: at + length}, form.closing == `"`})
			}
		}
	}
	slices.SortFunc(found, func(a, b inclusion) int { return a.Start - b.Start })
	return found
}

// content returns the twin's text, given the edits of its includes.
func (d *draft) content(edits []source.Edit, marked bool) (string, error) {
	file := &source.File{Text: d.text}
	var top string
	if marked {
		top = rules.TwinMarker + file.Newline()
	}
	if d.needsRuntime {
		top += `#include "hip/hip_runtime.h"` + file.Newline()
	}
	return source.Apply(d.text, source.Span{End: len(d.text)}, slices.Insert(edits, 0, source.Insert(file.Begin(), top)))
}
