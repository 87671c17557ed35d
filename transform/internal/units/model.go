package units

import (
	"sync"

	"github.com/hipshift/hipshift/rules"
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

// Model is a project's ROCm build.
type Model struct {
	Graph  *Graph
	Matrix *Matrix
	Config *project.Config
	// Converter is what runs first; it need not be the configuration's.
	Converter rules.Converter
	// AllConverted has .hip files read converted headers, as in a tree that `convert` wrote.
	AllConverted bool
	// NotesHidden has walks fill [Unit.Hidden].
	NotesHidden bool

	converterDirs []string
	walkers       sync.Pool
}

// NewModel returns the build of a graph, which must be complete.
func NewModel(graph *Graph, matrix *Matrix, config *project.Config, converter rules.Converter) *Model {
	m := &Model{Graph: graph, Matrix: matrix, Config: config, Converter: converter}
	graph.indexMacros(config.Defines)
	for _, dir := range config.ConverterIncludeDirs {
		m.converterDirs = append(m.converterDirs, graph.tree.Abs(dir))
	}
	return m
}
