package units

import "github.com/hipshift/hipshift/transform/internal/preproc"

// The values of __cplusplus. A build may always ask for a newer standard.
var (
	fromCXX11 = &preproc.Macro{Opaque: true, AtLeast: 201103}
	fromCXX17 = &preproc.Macro{Opaque: true, AtLeast: 201703}
)

// oldestStandard returns __cplusplus. C++17 is the default of HIP's compiler, and what PyTorch and ROCm's libraries need.
// Code that hipshift converts has no ROCm build yet, and may bring along a flag for any standard that HIP takes.
func (m *Model) oldestStandard() *preproc.Macro {
	if m.NamesHipshift() {
		return fromCXX11
	}
	return fromCXX17
}
