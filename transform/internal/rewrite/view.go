package rewrite

import (
	"slices"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// view is what the platforms make of each branch of a file.
type view struct {
	file      *units.File
	rules     *rules.Set
	rocm      units.Set
	coverage  []units.Activity
	openers   []int
	kept      []bool // only NVIDIA takes it, by the author's choice, so it stays as it is
	testsNVCC []bool // it lies in a group that tests __NVCC__
	shared    []bool // it is not written for ROCm alone
}

func (port *Port) viewOf(file *units.File) *view {
	matrix := port.model.Matrix
	v := &view{
		file: file, rules: matrix.Rules, rocm: matrix.ROCm, coverage: port.coverage[file.ID], openers: file.Openers(),
		kept: make([]bool, file.Branches), shared: make([]bool, file.Branches), testsNVCC: make([]bool, file.Branches),
	}
	onROCm := func(branch preproc.Branch) bool { return v.coverage[branch].Possible.Meets(matrix.ROCm) }
	onNVIDIA := func(branch preproc.Branch) bool { return v.coverage[branch].Possible.Meets(matrix.NVIDIA) }
	v.kept[0], v.shared[0] = !onROCm(0), onNVIDIA(0)
	isChoice := make([]bool, len(file.Steps)) // by group: its author chose what ROCm gets
	asksNVCC := make([]bool, len(file.Steps)) // by group
	for n, step := range file.Steps {
		if step.Op < preproc.If || step.Op > preproc.Else {
			continue
		}
		around := file.Steps[step.Group].In
		if step.Op == preproc.If {
			tests, _ := file.Tests(n)
			// A test of a version shuts ROCm out by accident, and its user may mend that.
			// One that is itself converted no longer speaks of NVIDIA.
			isChoice[n] = onROCm(around) && !testsToolkitAge(file.Summary, matrix.Rules, n) && !slices.ContainsFunc(tests, func(n int) bool { return file.Converted[n] != nil })
			asksNVCC[n] = slices.ContainsFunc(tests, func(n int) bool { return slices.Contains(file.Steps[n].Condition, "__NVCC__") })
		}
		meant := isChoice[step.Group]
		for _, branch := range []preproc.Branch{step.In, step.After} {
			// Once __CUDACC__ has become __HIPCC__, NVIDIA no longer reaches the branches that were kept inside it.
			if branch != around {
				v.kept[branch] = v.kept[around] || meant && !onROCm(branch) && (onNVIDIA(branch) || !onNVIDIA(around))
				v.testsNVCC[branch] = v.testsNVCC[around] || asksNVCC[step.Group]
				v.shared[branch] = v.shared[around] && (onNVIDIA(branch) || !onROCm(branch))
			}
		}
	}
	return v
}

// stands reports whether a declaration of the project's is what its name means on ROCm.
// A fallback for builds without the toolkit is not: it is renamed along with its uses.
func (v *view) stands(d *units.Declared) bool {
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
