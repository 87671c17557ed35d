package transform_test

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform"
	"github.com/hipshift/hipshift/transform/hipify"
	"github.com/hipshift/hipshift/transform/internal/testtool"
)

// fixtureBuild is the ROCm build that a fixture's findings speak of.
type fixtureBuild struct {
	fixtureProject
	result *transform.Result
	// ofConvert says that the findings are convert's, which writes for older releases too, and not check's.
	ofConvert bool
}

func convertedBuild(t *testing.T, tree files) fixtureBuild {
	t.Helper()
	_, result := convertTree(t, tree, transform.ConvertOptions{})
	return fixtureBuild{loadFixtureProject(t, tree), result, true}
}

func checkedBuild(t *testing.T, tree files) fixtureBuild {
	t.Helper()
	result, err := transform.Check(transform.CheckOptions{Options: transform.Options{Dir: tree.write(t, t.TempDir())}})
	must(t, err)
	return fixtureBuild{loadFixtureProject(t, tree), result, false}
}

// compilers are those of the releases that the project builds on. ROCm 7.2 stands in for the newest, and for any that is not installed.
func (b fixtureBuild) compilers(t *testing.T) []testtool.Compiler {
	t.Helper()
	installed := []testtool.Compiler{testtool.ROCm72(t), testtool.ROCm64(t)}
	if b.ofConvert && b.rocm.IsZero() {
		return installed
	}
	if stated := slices.DeleteFunc(slices.Clone(installed), func(c testtool.Compiler) bool { return !b.statesRelease(t, c) }); len(stated) > 0 {
		return stated
	}
	return installed[:1]
}

func (b fixtureBuild) sources() []string { return b.named(".cu", ".hip", ".cpp", ".cc", ".cxx") }

// sourcesOf lists the sources that may lead to a finding.
func (b fixtureBuild) sourcesOf(f transform.Finding) []string {
	sources := b.sources()
	switch {
	case len(f.Chain) > 0 && slices.Contains(sources, f.Chain[0].Path):
		return []string{f.Chain[0].Path}
	case slices.Contains(sources, f.Path):
		return []string{f.Path}
	}
	return sources
}

// prepare runs the build's converter on tree. It returns what the compiler then sees, and the source's name in it.
func (b fixtureBuild) prepare(t *testing.T, c testtool.Compiler, tree files, source string) (files, string) {
	t.Helper()
	switch converter, raw := b.config.Converter, path.Ext(source) == ".hip"; {
	case !b.ofConvert && (converter == "torch" || converter == "torch-v1"):
		return b.withTwins(t, tree, source)
	case !b.ofConvert && (converter == "none" || raw):
		return maps.Clone(tree), source
	case !b.ofConvert && converter == "perl":
		return b.throughPerl(t, c, tree), source
	}
	converted, _ := convertTree(t, tree, transform.ConvertOptions{})
	return converted, source
}

func (b fixtureBuild) throughPerl(t *testing.T, c testtool.Compiler, tree files) files {
	t.Helper()
	dir := tree.write(t, t.TempDir())
	if output, ok := testtool.Run(t, dir, slices.Concat(c.Perl, []string{"-inplace"}, b.named(".cu", ".cuh", ".cpp", ".h", ".hpp"))...); !ok {
		t.Fatalf("hipify-perl: %s", output)
	}
	return readFiles(t, dir)
}

// withTwins adds what PyTorch's hipify writes. A .hip source stays as it is, but may include any twin.
func (b fixtureBuild) withTwins(t *testing.T, tree files, source string) (files, string) {
	t.Helper()
	dir := tree.write(t, t.TempDir())
	options := hipify.TorchOptions{Version: rules.Torch, TorchSelection: hipify.TorchSelection{Dir: dir, HeaderDirs: b.config.ConverterIncludeDirs}}
	if b.config.Converter == "torch-v1" {
		options.Version = rules.TorchV1
	}
	if options.HeaderDirs == nil {
		options.HeaderDirs = b.folders()
	}
	if path.Ext(source) != ".hip" {
		options.ExtraFiles, options.ExtraFilesOnly = []string{source}, true
	}
	for _, name := range b.config.ConverterMaps {
		if path.Ext(name) == ".json" {
			options.CustomMap = filepath.Join(dir, name)
		} else {
			options.Mappings = filepath.Join(dir, name)
		}
	}
	entries, err := hipify.Torch(options)
	must(t, err)
	tree, compiled := maps.Clone(tree), source
	for _, entry := range entries {
		if entry.Outcome != hipify.Twinned {
			continue
		}
		twin, err := filepath.Rel(dir, entry.Twin)
		must(t, err)
		tree[twin] = string(entry.Content)
		if entry.Path == filepath.Join(dir, source) {
			compiled = twin
		}
	}
	return tree, compiled
}
