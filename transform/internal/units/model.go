// Package units models what a build reads: the include graph and, for each source, which files it
// reaches, converted or raw, and which of their branches. One walk of a source carries all
// configurations of the matrix at once.
package units

import (
	"sync"

	"github.com/hipshift/hipshift/transform/internal/matrix"
	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/project"
)

// State is what a build has made of a file when it reads it.
type State uint8

// The states. They belong to an include edge: one file may be read in several.
const (
	Raw       State = iota
	Converted       // by the project's converter
	Twin            // by PyTorch's hipify, in a project whose converter is another
	States          // their number
)

// Root is a source that a build compiles.
type Root struct {
	File *File
	project.Compilation
}

// AsRoots returns files as sources that are compiled with no flags of their own.
func AsRoots(files []*File) []Root {
	roots := make([]Root, len(files))
	for n, file := range files {
		roots[n].File = file
	}
	return roots
}

// Model is a project's ROCm build.
type Model struct {
	*project.Workspace
	Graph *Graph
	// Conversion is nil unless hipshift converts. It is set after the walks that decide what is converted.
	Conversion Conversion

	converterDirs []string
	ncclMacros    func() []libraryMacro
	predefined    sync.Map // name to []definition
	walkers       sync.Pool
}

// Conversion says what hipshift makes of the declarations in a branch of a file.
type Conversion interface {
	FixesWarpSize(*File, preproc.Branch) bool
	RenamesDeclaration(file *File, branch preproc.Branch, name string) bool
}

// NewModel returns the build of a graph, which must be complete.
func NewModel(w *project.Workspace, graph *Graph) *Model {
	m := &Model{Workspace: w, Graph: graph}
	m.ncclMacros = sync.OnceValue(m.listNCCLMacros)
	graph.indexMacros(w.Config.Defines)
	for _, dir := range w.Config.ConverterIncludeDirs {
		m.converterDirs = append(m.converterDirs, w.Tree.Abs(dir))
	}
	return m
}

// Counts returns the configurations in which code that is read so can give a finding.
func (m *Model) Counts(active matrix.Activity) matrix.Set {
	if m.Mode == project.Check {
		return active.Sure
	}
	return active.Possible
}

// ReadsConvertedHeaders reports whether a source is known to read all its headers as hipshift converts them. In a copy that
// convert writes, .hip files do too. A tree that was converted in place has no copy: there they read what is on disk.
func (m *Model) ReadsConvertedHeaders(source *File) bool {
	return m.NamesHipshift() && (m.Mode != project.Check || source.Language != project.HIPSource || m.Records.Of(source.Path) == nil)
}
