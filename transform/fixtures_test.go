package transform_test

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/hipshift/hipshift/transform"
	"github.com/hipshift/hipshift/transform/internal/testtool"
)

var update = flag.Bool("update", false, "rewrite the expected results in fixtures/convert")

const generatedHeader = "hipshift_compat.h"

// files is a tree in memory, by slash-separated path.
type files map[string]string

func (tree files) write(t *testing.T, dir string) string {
	t.Helper()
	for name, content := range tree {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(content), 0o644))
	}
	return dir
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readFiles(t *testing.T, dir string) files {
	t.Helper()
	tree := files{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, name))
		tree[name] = string(content)
		return err
	}))
	return tree
}

// convertTree returns the whole converted tree.
func convertTree(t *testing.T, tree files, options transform.ConvertOptions) (files, *transform.Result) {
	t.Helper()
	options.Dir = tree.write(t, t.TempDir())
	result, err := transform.Convert(options)
	must(t, err)
	converted := files{}
	for _, change := range result.Changes {
		content, err := change.Content()
		must(t, err)
		converted[change.OutPath] = string(content)
	}
	return converted, result
}

func eachConvertFixture(t *testing.T, test func(t *testing.T, dir string, in files)) {
	dirs, _ := filepath.Glob("../fixtures/convert/*")
	if len(dirs) == 0 {
		t.Fatal("no fixtures")
	}
	for _, dir := range dirs {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			t.Parallel()
			test(t, dir, readFiles(t, filepath.Join(dir, "in")))
		})
	}
}

// A fixture's want/ has the files that change, and findings.txt if there are findings.
func TestConvertFixtures(t *testing.T) {
	eachConvertFixture(t, func(t *testing.T, dir string, in files) {
		converted, result := convertTree(t, in, transform.ConvertOptions{})
		if again, _ := convertTree(t, converted, transform.ConvertOptions{}); !maps.Equal(again, converted) {
			t.Error("a second run changes the result")
		}
		got := maps.Clone(converted)
		maps.DeleteFunc(got, func(name, content string) bool { return content == in[name] || name == generatedHeader })
		for _, f := range result.Findings {
			got["findings.txt"] += fmt.Sprintf("%s:%d:%d: %s: %s [%s]\n", f.Path, f.Line, f.Column, f.Severity, f.Message, f.Rule)
		}
		if *update {
			must(t, os.RemoveAll(filepath.Join(dir, "want")))
			got.write(t, filepath.Join(dir, "want"))
		}
		want := readFiles(t, filepath.Join(dir, "want"))
		for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(got)), maps.Keys(want))))) {
			if got[name] != want[name] {
				t.Errorf("%s", diff.Diff("want/"+name, []byte(want[name]), "got/"+name, []byte(got[name])))
			}
		}
	})
}

func compile(t *testing.T, dir string, command ...string) {
	t.Helper()
	run := exec.Command(command[0], command[1:]...)
	run.Dir = dir
	if output, err := run.CombinedOutput(); err != nil {
		t.Errorf("%v: %v\n%s", command, err, output)
	}
}

// compileFixtures holds convert to its promise: a source compiles, or an error says why not.
func compileFixtures(t *testing.T, rocm string, lacking []string, compiler ...string) {
	eachConvertFixture(t, func(t *testing.T, dir string, in files) {
		if slices.Contains(lacking, filepath.Base(dir)) {
			t.Skip("the installed ROCm lacks a library that it needs")
		}
		converted, result := convertTree(t, in, transform.ConvertOptions{Options: transform.Options{ROCm: rocm}})
		out := converted.write(t, t.TempDir())
		for name := range converted {
			if strings.HasSuffix(name, ".cu") && !slices.ContainsFunc(result.Findings, func(f transform.Finding) bool {
				return f.Severity == transform.SeverityError && f.Path == name
			}) {
				compile(t, out, append(slices.Clone(compiler), name)...)
			}
		}
	})
}

func TestFixturesCompileWithCurrentHIP(t *testing.T) {
	compileFixtures(t, "", nil, testtool.Need(t, os.Getenv("HIP_SYNTAX"), "$HIP_SYNTAX"), "-w")
}

func TestFixturesCompileToObjectCodeWithROCm52(t *testing.T) {
	needLibraries := []string{"blas_and_cub_forms", "library_header_path", "math_libraries", "needless_copies", "thrust_policy", "warp_queries"}
	compileFixtures(t, "5.2", needLibraries, testtool.Need(t, "hipcc", "hipcc"), "-std=c++17", "-w", "--offload-arch=gfx906", "-c", "-o", "out.o")
}

func TestOneFileOnItsOwnCompiles(t *testing.T) {
	compiler := testtool.Need(t, os.Getenv("HIP_SYNTAX"), "$HIP_SYNTAX")
	for _, name := range []string{"warp_primitives", "unsupported_header"} {
		options := transform.ConvertOptions{Options: transform.Options{Dir: "../fixtures/convert/" + name + "/in"}}
		converted, _, err := transform.ConvertFile(options, "a.cu", nil)
		must(t, err)
		compile(t, files{"a.cu": string(converted)}.write(t, t.TempDir()), compiler, "-w", "a.cu")
		if again, _, err := transform.ConvertFile(options, "a.cu", converted); err != nil || string(again) != string(converted) {
			t.Errorf("%s: a second run changes the result (%v)", name, err)
		}
	}
}

// Each top folder of a check fixture is a project. A line with a finding ends in "// want RULE".
func TestCheckFixtures(t *testing.T) {
	archives, _ := filepath.Glob("../fixtures/check/*.txtar")
	if len(archives) == 0 {
		t.Fatal("no fixtures")
	}
	wanted := regexp.MustCompile(`// want ([a-z0-9-]+)$`)
	for _, path := range archives {
		archive, err := txtar.ParseFile(path)
		must(t, err)
		projects, want := map[string]files{}, map[string][]string{}
		for _, file := range archive.Files {
			project, name, _ := strings.Cut(file.Name, "/")
			if projects[project] == nil {
				projects[project] = files{}
			}
			projects[project][name] = string(file.Data)
			for n, line := range strings.Split(string(file.Data), "\n") {
				if match := wanted.FindStringSubmatch(line); match != nil {
					want[project] = append(want[project], fmt.Sprintf("%s:%d %s", name, n+1, match[1]))
				}
			}
		}
		for project, tree := range projects {
			t.Run(filepath.Base(path)+"/"+project, func(t *testing.T) {
				expectFindings(t, transform.CheckOptions{Options: transform.Options{Dir: tree.write(t, t.TempDir())}}, want[project]...)
			})
		}
	}
}

// expectFindings takes each finding as "path:line rule".
func expectFindings(t *testing.T, options transform.CheckOptions, want ...string) *transform.Result {
	t.Helper()
	result, err := transform.Check(options)
	must(t, err)
	var got []string
	for _, f := range result.Findings {
		got = append(got, fmt.Sprintf("%s:%d %s", f.Path, f.Line, f.Rule))
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Errorf("findings:\n got %q\nwant %q", got, want)
	}
	return result
}
