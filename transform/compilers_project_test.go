package transform_test

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform"
	"github.com/hipshift/hipshift/transform/internal/testtool"
)

// fixtureProject is a fixture's files, with what its hipshift.toml says of its build.
type fixtureProject struct {
	tree   files
	rules  *rules.Set
	rocm   rules.Range
	config struct {
		Targets              []string `toml:"targets"`
		Converter            string   `toml:"converter"`
		ConverterMaps        []string `toml:"converter_maps"`
		ConverterIncludeDirs []string `toml:"converter_include_dirs"`
		IncludeDirs          []string `toml:"include_dirs"`
		Defines              []string `toml:"defines"`
		WarningsAreErrors    bool     `toml:"warnings_are_errors"`
	}
}

func loadFixtureProject(t *testing.T, tree files) fixtureProject {
	t.Helper()
	p := fixtureProject{tree: tree}
	must(t, toml.Unmarshal([]byte(tree["hipshift.toml"]), &p.config))
	var err error
	p.rules, p.rocm, err = transform.LoadRules(transform.Options{Dir: tree.write(t, t.TempDir())})
	must(t, err)
	return p
}

// named lists the files that have one of the extensions.
func (p fixtureProject) named(extensions ...string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.tree)), func(name string) bool { return !slices.Contains(extensions, path.Ext(name)) })
}

func (p fixtureProject) folders() []string {
	folders := map[string]bool{".": true}
	for name := range p.tree {
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			folders[dir] = true
		}
	}
	return slices.Sorted(maps.Keys(folders))
}

// includeFlags are the project's include folders, as any compiler takes them.
func (p fixtureProject) includeFlags() []string {
	var flags []string
	for _, dir := range p.config.IncludeDirs {
		flags = append(flags, "-I"+dir)
	}
	return flags
}

// hipFlags are the language, the include folders and the macros of the project's ROCm build.
func (p fixtureProject) hipFlags() []string {
	flags := append(p.includeFlags(), "-std=c++17", "-ferror-limit=0")
	if p.config.WarningsAreErrors {
		flags = append(flags, "-Werror=unused-value")
	} else {
		flags = append(flags, "-w")
	}
	for _, define := range p.config.Defines {
		flags = append(flags, "-D"+define)
	}
	return flags
}

func compilerRelease(t *testing.T, c testtool.Compiler) rules.Version {
	t.Helper()
	release, err := rules.ParseVersion(c.Release)
	must(t, err)
	return release
}

// statesRelease reports whether the project's key rocm takes in the compiler's release.
func (p fixtureProject) statesRelease(t *testing.T, c testtool.Compiler) bool {
	t.Helper()
	releases, err := p.rules.ReleasesIn(p.rocm)
	must(t, err)
	return !p.rocm.IsZero() && slices.ContainsFunc(releases, func(r rules.Release) bool {
		major, minor, _ := r.Version.Parts()
		return fmt.Sprintf("%d.%d", major, minor) == c.Release
	})
}

func errorFindings(result *transform.Result) []transform.Finding {
	return slices.DeleteFunc(slices.Clone(result.Findings), func(f transform.Finding) bool { return f.Severity != transform.SeverityError })
}
