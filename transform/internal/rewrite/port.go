package rewrite

import (
	"slices"
	"strings"
	"sync"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/build"
	"github.com/hipshift/hipshift/transform/internal/parallel"
	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/syntax"
)

// Port is what the conversion of one file needs to know of the others.
type Port struct {
	Settings
	// Roots reach every file that is converted.
	Roots []build.Root

	model       *build.Model
	coverage    [][]build.Activity   // by file and branch: where any root reads it
	cutShort    map[*build.File]bool // a limit ended a walk of it
	declared    map[string][]inheritable
	sharedNames map[string]bool // HIP names that code for both platforms defines
	ownGroups   []bool          // by file: its cooperative groups come from the generated header
	usesCUB     []bool          // by file: it or something that it includes names cub
	opensCUB    []bool          // the same for `using namespace cub`
	underNVCC   []bool          // by file: it is CUDA code that nvcc reads, after its implicit headers
	including   sync.Map        // names of headers to the files that include one, by file
	usesCUDA    []bool          // by file: it or something that it includes does
}

// Settings are the choices of a conversion.
type Settings struct {
	Width   project.Warp // empty if Minimal
	Minimal bool         // only rename
	// Renamed reports whether a .cu file becomes a .hip file. It may be nil.
	Renamed func(*build.File) bool
	// TorchV1 has the renames of PyTorch's own classes, for a project on PyTorch 2.10 or older.
	TorchV1 bool
}

// inheritable is a declaration outside any function, with the files that see it.
type inheritable struct {
	*build.Declared
	seenBy func() []bool
}

// NewPort walks the roots, for ROCm and for NVIDIA. Each of the extra files that none of
// them reads, such as a header that nothing includes, becomes a root too.
func NewPort(model *build.Model, roots []build.Root, extra []*build.File, settings Settings) *Port {
	graph := model.Graph
	port := &Port{Settings: settings, model: model, cutShort: map[*build.File]bool{}, coverage: make([][]build.Activity, len(graph.Files))}
	groups := newGroupUsers(graph)
	var mutex sync.Mutex
	walk := func(batch []build.Root) {
		port.Roots = append(port.Roots, batch...)
		parallel.Each(len(batch), func(n int) {
			configs := model.Matrix.ROCm
			if batch[n].File.Language != project.HIPSource {
				configs = configs.Or(model.Matrix.NVIDIA)
			}
			model.Walk(batch[n], configs, func(unit *build.Unit) {
				mutex.Lock()
				defer mutex.Unlock()
				port.cover(unit)
				groups.join(unit)
			})
		})
	}
	walk(roots)
	var tops []build.Root
	for _, file := range extra {
		if port.coverage[file.ID] == nil && len(file.Includers) == 0 {
			tops = append(tops, build.Root{File: file})
		}
	}
	walk(tops)
	for _, file := range extra {
		if port.coverage[file.ID] == nil {
			walk([]build.Root{{File: file}})
		}
	}
	port.ownGroups = groups.needOwn()
	including := func(trait build.Trait) []bool {
		return graph.Spread(graph.Where(func(file *build.File) bool { return file.Traits&trait != 0 }), build.Up)
	}
	port.usesCUDA, port.usesCUB, port.opensCUB = including(usesCUDA), including(usesCUB), including(opensCUB)
	port.underNVCC = graph.Spread(graph.Where(func(file *build.File) bool {
		return file.Language == project.CUDASource || file.Traits&build.HasKernels != 0 || strings.HasSuffix(file.Path, ".cuh")
	}), build.Down)
	for id := range port.underNVCC {
		port.underNVCC[id] = port.underNVCC[id] && port.usesCUDA[id]
	}
	port.indexDeclarations()
	return port
}

func (port *Port) cover(unit *build.Unit) {
	for _, visit := range unit.Visits {
		if visit.Refusal != nil {
			port.cutShort[visit.File] = true
		}
		if port.coverage[visit.File.ID] == nil {
			port.coverage[visit.File.ID] = make([]build.Activity, len(visit.Branches))
		}
		for branch, active := range visit.Branches {
			port.coverage[visit.File.ID][branch] = port.coverage[visit.File.ID][branch].Or(active)
		}
	}
}

// Reads reports whether any root reads a file, on either platform.
func (port *Port) Reads(file *build.File) bool { return port.coverage[file.ID] != nil }

// HasNothingToDo reports whether a file is plain C or C++ in which no change or rule can find
// anything. Such a file need not be read a second time.
func (port *Port) HasNothingToDo(file *build.File) bool {
	const gpuTraits = concernsGPU | usesGroups | needsOwnGroups | HasWarpCode
	return file.Traits&gpuTraits == 0 && !port.usesCUDA[file.ID] && !port.TorchV1 && file.Language != project.CUDASource &&
		!slices.ContainsFunc(file.Includes, func(edge build.Edge) bool {
			_, versioned := port.model.Matrix.Rules.HIPHeader(edge.Name)
			return versioned || project.LanguageOf(edge.Name) == project.CUDASource
		})
}

// WasCutShort reports whether a limit on macros or includes ended a reading of a file.
func (port *Port) WasCutShort(file *build.File) bool { return port.cutShort[file] }

func (port *Port) indexDeclarations() {
	port.declared, port.sharedNames = map[string][]inheritable{}, map[string]bool{}
	for _, file := range port.model.Graph.Files {
		if len(file.Declared) == 0 || !port.Reads(file) {
			continue
		}
		view := port.viewOf(file)
		surely := sync.OnceValue(func() []bool { return port.includers(file, func(a build.Activity) build.Set { return a.Sure }) })
		possibly := sync.OnceValue(func() []bool { return port.includers(file, func(a build.Activity) build.Set { return a.Possible }) })
		for n := range file.Declared {
			d := &file.Declared[n]
			if d.Form == syntax.Definition && view.shared[d.Branch] && build.LooksLikeHIP(d.Name) {
				port.sharedNames[d.Name] = true
			}
			switch {
			case d.IsLocal() || !view.stands(d):
			case isAlias(d) || d.Owner != "":
				port.declared[d.Name] = append(port.declared[d.Name], inheritable{d, possibly})
			default:
				port.declared[d.Name] = append(port.declared[d.Name], inheritable{d, surely})
			}
		}
	}
}

// includers marks the files that include one, directly or not, on ROCm. An include counts as
// sure if it is as sure as the file that has it.
func (port *Port) includers(of *build.File, where func(build.Activity) build.Set) []bool {
	return port.model.Graph.Spread([]*build.File{of}, func(file *build.File, visit func(*build.File)) {
		for _, includer := range file.Includers {
			if coverage := port.coverage[includer.ID]; coverage != nil && slices.ContainsFunc(includer.Includes, func(edge build.Edge) bool {
				branch := includer.Steps[edge.Step].In
				return edge.To == file && (includer.IsTop(branch) || where(coverage[branch]).Meets(port.model.Matrix.ROCm))
			}) {
				visit(includer)
			}
		}
	})
}

func (port *Port) inheritedBy(file *build.File) func(string) []*build.Declared {
	known := map[string][]*build.Declared{}
	return func(name string) []*build.Declared {
		seen, ok := known[name]
		if !ok && port.declared[name] != nil {
			for _, d := range port.declared[name] {
				if d.seenBy()[file.ID] {
					seen = append(seen, d.Declared)
				}
			}
			known[name] = seen
		}
		return seen
	}
}

// isAlias reports whether a declaration gives a CUDA name a HIP meaning.
func isAlias(d *build.Declared) bool {
	return slices.ContainsFunc(d.ValueWords, build.LooksLikeHIP) || slices.ContainsFunc(d.TypeWords, build.LooksLikeHIP)
}

// view is what the platforms make of each branch of a file.
type view struct {
	file     *build.File
	rules    *rules.Set
	rocm     build.Set
	coverage []build.Activity
	openers  []int
	kept     []bool // only NVIDIA takes it, by the author's choice, so it stays as it is
	shared   []bool // it is not written for ROCm alone
}

func (port *Port) viewOf(file *build.File) *view {
	matrix := port.model.Matrix
	v := &view{
		file: file, rules: matrix.Rules, rocm: matrix.ROCm, coverage: port.coverage[file.ID], openers: file.Openers(),
		kept: make([]bool, file.Branches), shared: make([]bool, file.Branches),
	}
	onROCm := func(branch preproc.Branch) bool { return v.coverage[branch].Possible.Meets(matrix.ROCm) }
	onNVIDIA := func(branch preproc.Branch) bool { return v.coverage[branch].Possible.Meets(matrix.NVIDIA) }
	v.kept[0], v.shared[0] = !onROCm(0), onNVIDIA(0)
	isChoice := make([]bool, len(file.Steps)) // by group: its author chose what ROCm gets
	for n, step := range file.Steps {
		if step.Op < preproc.If || step.Op > preproc.Else {
			continue
		}
		around := file.Steps[step.Group].In
		// A test of a version shuts ROCm out by accident, and its user may mend that.
		// One that is itself converted no longer speaks of NVIDIA.
		if step.Op == preproc.If && onROCm(around) {
			tests, _ := file.Tests(n)
			isChoice[n] = !testsToolkitAge(file.Summary, matrix.Rules, n) && !slices.ContainsFunc(tests, func(n int) bool { return file.Converted[n] != nil })
		}
		meant := isChoice[step.Group]
		for _, branch := range []preproc.Branch{step.In, step.After} {
			// Once __CUDACC__ has become __HIPCC__, NVIDIA no longer reaches the branches that were kept inside it.
			if branch != around {
				v.kept[branch] = v.kept[around] || meant && !onROCm(branch) && (onNVIDIA(branch) || !onNVIDIA(around))
				v.shared[branch] = v.shared[around] && (onNVIDIA(branch) || !onROCm(branch))
			}
		}
	}
	return v
}

// stands reports whether a declaration of the project's is what its name means on ROCm.
// A fallback for builds without the toolkit is not: it is renamed along with its uses.
func (v *view) stands(d *build.Declared) bool {
	active := v.coverage[d.Branch]
	name, _ := v.rules.Name(d.Name)
	switch opener := v.openers[d.Branch]; {
	case d.Redeclares || name.Kind == rules.Guard:
		return false
	case d.Owner != "" || isAlias(d) || name.HIP == "" || name.HIP == d.Name:
		return active.Possible.Meets(v.rocm)
	case opener >= 0 && testsToolkitAge(v.file.Summary, v.rules, opener):
		return false // #ifndef cudaFoo, for an old toolkit
	}
	return active.Sure.Meets(v.rocm) || v.file.IsTop(d.Branch) && active.Possible.Meets(v.rocm)
}
