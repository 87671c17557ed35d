package lint

import (
	"slices"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/compat"
	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/token"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// This file has what the rule about version tests shares with conversion.

// Versions is a [preproc.Env] that knows NVIDIA's version macros, and nothing else.
// One that is absent is undefined.
type Versions map[string]string

// CurrentCUDA is the device pass of an ordinary NVIDIA build.
var CurrentCUDA = Versions{
	"CUDA_VERSION": "12040", "CUDART_VERSION": "12040", "__CUDA_ARCH__": "900",
	"__CUDACC_VER_MAJOR__": "12", "__CUDACC_VER_MINOR__": "4", "CUBLAS_VERSION": "120405", "CUBLAS_VER_MAJOR": "12", "CUSPARSE_VERSION": "12301",
	"CUFFT_VERSION": "11201", "CURAND_VERSION": "10305", "CUSOLVER_VERSION": "11601",
}

// IsVersionMacro reports whether a macro's value is an NVIDIA version.
func IsVersionMacro(name string) bool { return CurrentCUDA[name] != "" }

// Macro implements [preproc.Env].
func (v Versions) Macro(name string) (*preproc.Macro, preproc.Truth) {
	switch {
	case v[name] != "":
		return preproc.Value(v[name]), preproc.True
	case IsVersionMacro(name):
		return nil, preproc.False
	case name == "__CUDACC__" || name == "__HIPCC__":
		return preproc.Value("1"), preproc.True
	}
	return nil, preproc.Unknown
}

// HasInclude implements [preproc.Env].
func (Versions) HasInclude(string) preproc.Truth { return preproc.Unknown }

// Pick returns the step whose branch a group takes: -1 for none, and not ok if other macros decide.
func (v Versions) Pick(s *units.Summary, group int, converted bool) (step int, ok bool) {
	for n := group; n < len(s.Steps) && s.Steps[n].Op != preproc.Endif; n = int(s.Steps[n].Next) {
		if s.Steps[n].Op == preproc.Else {
			return n, true
		}
		if truth, _ := preproc.Evaluate(s.ConditionIn(n, converted), v); truth != preproc.False { // an error is Unknown
			return n, truth == preproc.True
		}
	}
	return -1, true
}

// VersionGroups returns the first step of each group that tests an NVIDIA version and no ROCm macro.
func VersionGroups(s *units.Summary) (groups []int) {
	for n, step := range s.Steps {
		if step.Op != preproc.If {
			continue
		}
		tests, _ := s.Tests(n)
		if slices.ContainsFunc(tests, func(n int) bool { return slices.ContainsFunc(s.Steps[n].Condition, IsVersionMacro) }) && !s.MentionsROCm(n) {
			groups = append(groups, n)
		}
	}
	return groups
}

// NeedlessQualifiers are removed by conversion: AMD kernels always read their parameters in place,
// and 64-bit hosts have one calling convention.
var NeedlessQualifiers = []string{"__grid_constant__", "CUDART_CB", "CUDARTAPI", "CUDA_CB", "CUDAAPI"}

// NeedsNVIDIA reports whether some tokens have PTX, or a name or header that no conversion helps.
func NeedsNVIDIA(f *syntax.File, set *rules.Set, r token.Range) bool {
	for i := r.First; i <= r.Last; i++ {
		switch word := f.Text(i); f.Kind(i) {
		case token.HeaderName:
			if header, ok := set.Header(project.ParseInclude(word).Name); ok && header.HIP == "" && !header.Drop {
				return true
			}
		case token.Identifier:
			if f.Qualifier(i) == "hipshift" { // a second run must judge as the first did
				word = compat.StoodInFor(word)
			}
			name, known := set.Name(word)
			if known && name.HIP == "" && name.Kind != rules.VersionMacro && name.Kind != rules.Guard && !slices.Contains(NeedlessQualifiers, word) {
				if _, emulated := compat.Replacement(word); !emulated {
					return true
				}
			}
			if slices.Contains(AsmKeywords, word) || f.Is(i+1, "::") && f.Qualifier(i) == "" && f.Is(i, "cutlass", "cute", "wmma", "cuda") {
				return true
			}
		}
	}
	return false
}

// WasRedirected reports whether conversion added a test of ROCm to one of some conditions.
func WasRedirected(s *units.Summary, tests []int) bool {
	return slices.ContainsFunc(tests, func(n int) bool { return len(s.Converted[n]) > len(s.Steps[n].Condition) })
}
