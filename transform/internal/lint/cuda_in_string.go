package lint

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/token"
	"github.com/hipshift/hipshift/transform/internal/units"
)

var _ = register(Rule{
	Page: source.Rule{
		Name:     "cuda-in-string",
		Severity: source.Warning,
		Summary:  "A string names a CUDA library or function to load, or holds code to compile at run time.",
		Why: `Conversion leaves strings alone, so such code compiles and fails only when it runs: dlopen finds no libcuda,
and hiprtc or hipModuleLoad is handed CUDA source, PTX or a cubin. This is reported where hipshift is the converter.`,
		Bad:  `void *open_driver() { return dlopen("libcuda.so.1", RTLD_LAZY); }`,
		Good: `void *open_driver() { return dlopen("libamdhip64.so", RTLD_LAZY); }`,
	},
	Applies: WherePorted,
	Cue:     hasTellingString,
	Check:   checkStrings,
})

// stringCues makes the cue quick. Every string that describeString reports contains one of these, unless it is passed to dlsym or its kin.
var stringCues = []string{"libcu", "libn", "nvcuda", ".ptx", ".cubin", ".fatbin", "__global__", ".target sm_"}

func hasTellingString(f *syntax.File, _ *units.Summary) bool {
	for i := range f.Strings() {
		if slices.ContainsFunc(stringCues, func(cue string) bool { return strings.Contains(f.Text(i), cue) }) {
			return true
		}
	}
	return f.Has(rules.Words().API.LookUps...)
}

func checkStrings(p *Pass) {
	for i := range p.Strings() {
		if message, help := p.describeString(i); message != "" && p.Shared(i) {
			p.Report(token.At(i), message, help)
		}
	}
	for i := range p.Uses(rules.Words().API.RunTimeCompilers...) {
		if p.Is(i+1, "(") && p.MeansToolkit(i) {
			p.Report(token.At(i), "the source that this compiles at run time is not converted, and its options may be nvcc's",
				"convert that source too, and pass --offload-arch in place of --gpu-architecture").Library = "rtc"
		}
	}
}

func (p *Pass) describeString(i int) (message, help string) {
	_, text, _ := strings.Cut(strings.TrimSuffix(p.Text(i), `"`), `"`)
	switch {
	case strings.Contains(text, "__global__"):
		return "this string holds CUDA source, which is not converted", "convert it by hand, or keep it in a file of its own; hiprtc compiles the result"
	case strings.Contains(text, ".target sm_"):
		return "this string holds PTX, which AMD GPUs cannot load", "build a code object with hipcc --genco, or compile HIP source with hiprtc"
	case strings.ContainsRune(text, ' '):
		return "", ""
	case strings.HasSuffix(text, ".ptx") || strings.HasSuffix(text, ".cubin") || strings.HasSuffix(text, ".fatbin"):
		return "this names a module for NVIDIA GPUs, which HIP cannot load", "build a code object with hipcc --genco, and load that"
	}
	if library := rocmLibraryFor(text[strings.LastIndexByte(text, '/')+1:]); library != "" {
		return "this names a CUDA library, which a ROCm machine does not have", "load " + library + " on ROCm, and look up its own function names"
	}
	if p.Is(p.Outer(i)-1, rules.Words().API.LookUps...) {
		if name, ok := p.Rules().Name(text); ok && name.HIP != text && name.HIP != "" {
			return "this looks up " + text + " by name, which ROCm's libraries do not export", `look up "` + name.HIP + `" on ROCm`
		} else if ok && name.HIP == "" {
			return "this looks up " + text + " by name, which has no HIP form", alternative(name.Library)
		}
	}
	return "", ""
}

// rocmLibraryFor returns what to load in place of the CUDA library with a file name, or "".
func rocmLibraryFor(file string) (rocm string) {
	longest := 0
	for start, library := range rules.Words().SharedLibraries {
		if len(start) > longest && strings.HasPrefix(file+".", start) {
			rocm, longest = library, len(start)
		}
	}
	return rocm
}
