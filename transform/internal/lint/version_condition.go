package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/analysis"
	"github.com/hipshift/hipshift/transform/internal/change"
	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/token"
)

var _ = register(Rule{
	Page: source.Rule{
		Name:     "cuda-version-test",
		Severity: source.Warning,
		Summary:  "A test of an NVIDIA version macro silently picks a branch on ROCm.",
		Why: `CUDA_VERSION, CUDART_VERSION and __CUDA_ARCH__ are undefined on ROCm, so #if takes them for 0 and picks the branch
for the oldest GPU or for the host. PyTorch's hipify turns CUDA_VERSION into a three-digit number, with the same effect.
Code disappears, or a kernel compiles to nothing, and no compiler says so.

A test gives no finding if it also names a ROCm macro, if what ROCm skips could not compile there anyway,
or if ROCm gets the working fallback for compute capability 7.0.
` + "`convert`" + ` sends ROCm down the branch for current hardware where that branch can be converted, and says so.`,
		Bad: `#if CUDART_VERSION >= 11000
__device__ float mix(float a, float b) { return (a + b) / 2; }
#endif`,
		Good: `#if defined(__HIP_PLATFORM_AMD__) || CUDART_VERSION >= 11000
__device__ float mix(float a, float b) { return (a + b) / 2; }
#endif`,
	},
	Cue:   onlyGPUCode,
	Check: checkVersionTests,
})

func checkVersionTests(p *Pass) {
	p.checkConvertedVersions()
	current := analysis.CurrentCUDA(p.Rules())
	var onROCm analysis.Versions
	for group, step := range p.Node.Steps {
		if step.Op != preproc.If {
			continue
		}
		tests, _ := p.Node.Tests(group)
		at := p.versionToken(tests, current)
		if at < 0 || p.Node.MentionsROCm(group) {
			continue
		}
		if onROCm == nil {
			onROCm = current.Undefined().With("TORCH_HIP_VERSION", 700)
		}
		wanted, sure := current.Pick(p.Node.Summary, group, false)
		taken, alsoSure := onROCm.Pick(p.Node.Summary, group, p.Converter() != rules.NoConverter)
		switch {
		case p.Converting() && (analysis.WasRedirected(p.Node.Summary, tests) || !slices.ContainsFunc(p.Node.ConditionIn(p.DirectivesBefore(at), true), current.IsMacro)):
		case p.Converting() && (!sure || !alsoSure):
			p.reportVersionTest(at, "it counts as 0 in this test")
		case sure && alsoSure && wanted != taken && !p.looksMeant(group, wanted, taken):
			p.reportVersionTest(at, p.describePick(wanted, taken))
		}
	}
}

// checkConvertedVersions says where the conversion chose for the author.
func (p *Pass) checkConvertedVersions() {
	for _, c := range p.Changes.Changes {
		switch intent := c.Intent.(type) {
		case change.Redirect:
			p.Report(c.At, "this tests an NVIDIA version, so ROCm was sent to the newest branch that converts, up to CUDA 12 and compute capability 8.0",
				"check that this branch suits AMD GPUs").Branch = p.Node.Steps[p.Node.Steps[p.DirectivesBefore(c.At.First)].Group].In
		case change.Rename:
			if intent.To == "HIP_VERSION" && p.InCode(c.At.First) {
				p.Report(c.At, p.Text(c.At.First)+" became HIP_VERSION, which is numbered differently: 6.4 is 60400000 and more", "check any arithmetic on it")
			}
		}
	}
}

// versionToken returns the first version macro in some conditions, or -1.
func (p *Pass) versionToken(tests []int, versions analysis.Versions) int {
	for _, n := range tests {
		for i := p.Directives[n].First; i < p.Directives[n].Last; i++ {
			if versions.IsMacro(p.Text(i)) {
				return i
			}
		}
	}
	return -1
}

// looksMeant reports whether ROCm's way through a group is likely what its author would choose.
func (p *Pass) looksMeant(group, wanted, taken int) bool {
	guarded := func(step int) token.Range { return p.Node.Guarded(p.File.File.File, step) }
	fallsBack := taken >= 0 && !p.givesUp(guarded(taken))
	if wanted >= 0 && analysis.NeedsNVIDIA(p.File.File, p.Rules(), guarded(wanted)) {
		return fallsBack || !p.Converting()
	}
	// If ROCm takes the branch that compute capability 7.0 takes, it gets a fallback that works.
	same, _ := analysis.CurrentCUDA(p.Rules()).With(analysis.ArchMacro, 700).Pick(p.Node.Summary, group, false)
	return !p.Converting() && same == taken && (fallsBack || taken < 0 && p.isOnlyDirectives(guarded(wanted)))
}

func (p *Pass) isOnlyDirectives(r token.Range) bool {
	for i := r.First; i <= r.Last; i++ {
		if !p.InDirective(i) {
			return false
		}
	}
	return true
}

// givesUp reports whether a branch is empty, or only says that the GPU is too old.
func (p *Pass) givesUp(r token.Range) bool {
	const longestComplaint = 60
	for i := r.First; i <= r.Last && r.Len() <= longestComplaint; i++ {
		word := strings.ToLower(p.Text(i))
		if p.Is(i, "error", "throw", "__trap", "abort", "printf") || (strings.Contains(word, "assert") || strings.Contains(word, "check")) && p.Is(i+2, "false", "0") {
			return true
		}
	}
	return r.Len() == 0
}

func (p *Pass) describePick(wanted, taken int) string {
	if taken < 0 {
		return fmt.Sprintf("the code from line %d on is left out", p.Node.Steps[wanted].Line+1)
	}
	return fmt.Sprintf("it takes the branch at line %d, which a current NVIDIA GPU does not", p.Node.Steps[taken].Line)
}

func (p *Pass) reportVersionTest(at int, effect string) {
	macro := p.Text(at)
	state := macro + " is undefined on ROCm"
	if after, edited := p.Changes.After(at); edited {
		state = fmt.Sprintf("%s becomes %s on ROCm, a three-digit number", macro, after)
	}
	help := "say what ROCm should do: add defined(__HIP_PLATFORM_AMD__) to the test"
	if macro == analysis.ArchMacro {
		help = "say what ROCm should do: add defined(__HIP_DEVICE_COMPILE__) to the test"
	}
	if c := p.Report(token.At(at), state+", so "+effect, help); !p.Converting() {
		c.UnlessDeclared(macro) // the project gives ROCm a value
	}
}
