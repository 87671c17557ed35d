package transform_test

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/hipshift/hipshift/transform"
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

// eachCheckFixture runs a test on each top folder of a check fixture, which is a project.
func eachCheckFixture(t *testing.T, test func(t *testing.T, project files)) {
	eachFolderIn(t, "../fixtures/check/*.txtar", test)
}

// eachFolderIn runs a test on each top folder of some archives.
func eachFolderIn(t *testing.T, pattern string, test func(t *testing.T, project files)) {
	archives, _ := filepath.Glob(pattern)
	if len(archives) == 0 {
		t.Fatal("no fixtures")
	}
	for _, path := range archives {
		archive, err := txtar.ParseFile(path)
		must(t, err)
		projects := map[string]files{}
		for _, file := range archive.Files {
			project, name, _ := strings.Cut(file.Name, "/")
			if projects[project] == nil {
				projects[project] = files{}
			}
			projects[project][name] = string(file.Data)
		}
		for name, project := range projects {
			t.Run(filepath.Base(path)+"/"+name, func(t *testing.T) {
				t.Parallel()
				test(t, project)
			})
		}
	}
}

// A line with a finding ends in "// want RULE".
func TestCheckFixtures(t *testing.T) {
	wanted := regexp.MustCompile(`// want ([a-z0-9-]+)$`)
	eachCheckFixture(t, func(t *testing.T, project files) {
		var want []string
		for name, content := range project {
			for n, line := range strings.Split(content, "\n") {
				if match := wanted.FindStringSubmatch(line); match != nil {
					want = append(want, fmt.Sprintf("%s:%d %s", name, n+1, match[1]))
				}
			}
		}
		expectFindings(t, transform.CheckOptions{Options: transform.Options{Dir: project.write(t, t.TempDir())}}, want...)
	})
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
		t.Errorf("%s", diff.Diff("want", []byte(strings.Join(want, "\n")+"\n"), "got", []byte(strings.Join(got, "\n")+"\n")))
	}
	return result
}
