package rewrite

import (
	"slices"
	"strings"
	"sync"

	"github.com/hipshift/hipshift/transform/internal/parallel"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// Port is what the conversion of one file needs to know of the others.
type Port struct {
	Settings
	// Roots reach every file that is converted.
	Roots []units.Root

	model       *units.Model
	coverage    [][]units.Activity                  // by file and branch: where any root reads it
	cutShort    map[*units.File]bool                // a limit ended a walk of it
	declared    map[string]map[string][]inheritable // by name and owner
	sharedNames map[string]bool                     // HIP names that code for both platforms defines
	ownGroups   []bool                              // by file: its cooperative groups come from the generated header
	usesCUB     []bool                              // by file: it or something that it includes names cub
	opensCUB    []bool                              // the same for `using namespace cub`
	underNVCC   []bool                              // by file: it is CUDA code that nvcc reads, after its implicit headers
	including   sync.Map                            // names of headers to the files that include one, by file
	usesCUDA    []bool                              // by file: it or something that it includes does
}

// Settings are the choices of a conversion.
type Settings struct {
	Width   project.Warp // empty if Minimal
	Minimal bool         // only rename
	// Renamed reports whether a .cu file becomes a .hip file. It may be nil.
	Renamed func(*units.File) bool
	// TorchV1 has the renames of PyTorch's own classes, for a project on PyTorch 2.10 or older.
	TorchV1 bool
}

// NewPort walks the roots, for ROCm and for NVIDIA. Each of the extra files that none of
// them reads, such as a header that nothing includes, becomes a root too.
func NewPort(model *units.Model, roots []units.Root, extra []*units.File, settings Settings) *Port {
	graph := model.Graph
	port := &Port{Settings: settings, model: model, cutShort: map[*units.File]bool{}, coverage: make([][]units.Activity, len(graph.Files))}
	groups := newGroupUsers(graph)
	var mutex sync.Mutex
	walk := func(root units.Root, configs units.Set) {
		model.Walk(root, configs, func(unit *units.Unit) {
			mutex.Lock()
			defer mutex.Unlock()
			port.cover(unit)
			groups.join(unit)
		})
	}
	addRoots := func(batch ...units.Root) {
		port.Roots = append(port.Roots, batch...)
		parallel.Each(len(batch), func(n int) {
			if batch[n].File.Language == project.HIPSource {
				walk(batch[n], model.Matrix.ROCm)
			} else {
				walk(batch[n], model.Matrix.ROCm.Or(model.Matrix.NVIDIA))
			}
		})
	}
	addRoots(roots...)
	var tops []units.Root
	for _, file := range extra {
		if !port.Reads(file) && len(file.Includers) == 0 {
			tops = append(tops, units.Root{File: file})
		}
	}
	addRoots(tops...)
	for _, file := range port.unreadNVIDIAHeaders() {
		walk(units.Root{File: file}, model.Matrix.NVIDIA)
	}
	for _, file := range extra {
		if !port.Reads(file) {
			addRoots(units.Root{File: file})
		}
	}
	port.ownGroups = groups.needOwn()
	port.spreadTraits()
	port.indexDeclarations()
	return port
}

func (port *Port) spreadTraits() {
	graph := port.model.Graph
	including := func(trait units.Trait) []bool {
		return graph.Spread(graph.Where(func(file *units.File) bool { return file.Traits&trait != 0 }), units.Up)
	}
	port.usesCUDA, port.usesCUB, port.opensCUB = including(usesCUDA), including(usesCUB), including(opensCUB)
	port.underNVCC = graph.Spread(graph.Where(func(file *units.File) bool {
		return file.Language == project.CUDASource || file.Traits&units.HasKernels != 0 || strings.HasSuffix(file.Path, ".cuh")
	}), units.Down)
	for id := range port.underNVCC {
		port.underNVCC[id] = port.underNVCC[id] && port.usesCUDA[id]
	}
}

// unreadNVIDIAHeaders returns what no walk has read, but a branch that is kept for NVIDIA includes.
// An earlier run may have put that branch out of NVIDIA's reach, by converting a test around it.
func (port *Port) unreadNVIDIAHeaders() (headers []*units.File) {
	listed := map[*units.File]bool{}
	for _, file := range port.model.Graph.Where(port.Reads) {
		view := sync.OnceValue(func() *view { return port.viewOf(file) })
		for _, edge := range file.Includes {
			if edge.To != nil && !port.Reads(edge.To) && !listed[edge.To] && file.Language != project.HIPSource && view().kept[file.Steps[edge.Step].In] {
				headers, listed[edge.To] = append(headers, edge.To), true
			}
		}
	}
	return headers
}

func (port *Port) cover(unit *units.Unit) {
	for _, visit := range unit.Visits {
		if visit.Refusal != nil {
			port.cutShort[visit.File] = true
		}
		if port.coverage[visit.File.ID] == nil {
			port.coverage[visit.File.ID] = make([]units.Activity, len(visit.Branches))
		}
		for branch, active := range visit.Branches {
			port.coverage[visit.File.ID][branch] = port.coverage[visit.File.ID][branch].Or(active)
		}
	}
}

// Reads reports whether any root reads a file, on either platform.
func (port *Port) Reads(file *units.File) bool { return port.coverage[file.ID] != nil }

// HasNothingToDo reports whether a file is plain C or C++ in which no change or rule can find
// anything. Such a file need not be read a second time.
func (port *Port) HasNothingToDo(file *units.File) bool {
	const gpuTraits = concernsGPU | usesGroups | needsOwnGroups | HasWarpCode
	return file.Traits&gpuTraits == 0 && !port.usesCUDA[file.ID] && !port.TorchV1 && file.Language != project.CUDASource &&
		!slices.ContainsFunc(file.Includes, func(edge units.Edge) bool {
			_, versioned := port.model.Matrix.Rules.HIPHeader(edge.Name)
			return versioned || project.LanguageOf(edge.Name) == project.CUDASource
		})
}

// WasCutShort reports whether a limit on macros or includes ended a reading of a file.
func (port *Port) WasCutShort(file *units.File) bool { return port.cutShort[file] }
