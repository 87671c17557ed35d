package lint

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/project"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// InlinePTX is a rule.
var InlinePTX = &source.Rule{
	Name:     "inline-ptx",
	Severity: source.Error,
	Summary:  "The ROCm build compiles NVIDIA assembly.",
	Why: `PTX is NVIDIA's instruction set, and the AMD back end cannot assemble it. ` + "`convert`" + ` replaces the one-line
statements that have an exact equivalent; the rest need a portable branch.

It is a warning in a header's function whose operands are all "r" or "n": that compiles until some kernel calls the function.`,
	Bad: `__device__ float recip(float x) {
  float r;
  asm("rcp.approx.f32 %0, %1;" : "=f"(r) : "f"(x));
  return r;
}`,
	Good: `__device__ float recip(float x) {
#ifdef __HIP_PLATFORM_AMD__
  return 1.0f / x;
#else
  float r;
  asm("rcp.approx.f32 %0, %1;" : "=f"(r) : "f"(x));
  return r;
#endif
}`,
}

// Assembly is an asm statement.
type Assembly struct {
	token.Range        // from the keyword to the closing parenthesis
	Open        int    // the opening parenthesis
	Template    string // its string literals, joined
	Operands    int    // the token after the template
}

// AsmKeywords open an asm statement.
var AsmKeywords = []string{"asm", "__asm__", "__asm"}

// PTXAt returns the statement that the keyword at i opens, if it is PTX.
func PTXAt(f *syntax.File, i int) (Assembly, bool) {
	open := i + 1
	for f.Is(open, "volatile", "__volatile__", "__volatile", "inline") {
		open++
	}
	if !f.Is(open, "(") || f.Partner(open) < 0 {
		return Assembly{}, false
	}
	a := Assembly{Range: token.Range{First: i, Last: f.Partner(open)}, Open: open, Operands: open + 1}
	var template strings.Builder
	for ; a.Operands < a.Last && !f.Is(a.Operands, ":", "::"); a.Operands++ {
		if f.Kind(a.Operands) == token.String {
			_, text, _ := strings.Cut(f.Text(a.Operands), `"`)
			template.WriteString(strings.TrimSuffix(text, `"`))
		}
	}
	a.Template = strings.NewReplacer(`\n`, " ", `\t`, " ", `\r`, " ").Replace(template.String())
	return a, isPTX(a.Template)
}

var (
	ptxOpcodes = strings.Fields(`abs activemask add addc and atom bar barrier bfe bfi bfind bmsk brev clz cnot copysign cos cp createpolicy
		cvt cvta discard div dp2a dp4a elect ex2 fence fma fns getctarank griddepcontrol isspacep ld ldmatrix ldu lg2 lop3 mad mad24 madc
		mapa match max mbarrier membar min mma mov movmatrix mul mul24 multimem nanosleep neg not or popc prefetch prefetchu prmt rcp red
		redux rem rsqrt sad selp set setmaxnreg setp shf shfl shl shr sin slct sqrt st stmatrix sub subc suld sust tanh tcgen05
		tensormap testp tex vabsdiff vabsdiff2 vabsdiff4 vadd2 vadd4 vmad vmax2 vmax4 vmin2 vmin4 vote vset2 vset4 vsub2 vsub4 wgmma wmma xor`)
	ptxModifiers = strings.Fields(`b8 b16 b32 b64 b128 u8 u16 u32 u64 s8 s16 s32 s64 f16 f16x2 bf16 bf16x2 f32 f64 pred sync aligned async
		arrive global shared local cta gl gpu sys cluster proxy wait launch_dependents`)
)

// isPTX tells PTX from the assembly of AMD GPUs and of hosts.
func isPTX(template string) bool {
	for word := range strings.FieldsFuncSeq(template, func(r rune) bool { return strings.ContainsRune(" ;{}(),:", r) }) {
		parts := strings.Split(word, ".")
		if word == ".reg" || slices.Contains(ptxOpcodes, parts[0]) && slices.ContainsFunc(parts[1:], func(part string) bool { return slices.Contains(ptxModifiers, part) }) {
			return true
		}
	}
	return slices.Contains([]string{"trap;", "exit;", "brkpt;"}, strings.TrimSpace(template))
}

func checkPTX(p *Pass) {
	for i := range p.Uses(AsmKeywords...) {
		a, ok := PTXAt(p.File, i)
		// In code that has only ever run on NVIDIA GPUs, any device assembly is PTX, however macros build it.
		ok = ok || a.Open > 0 && p.Porting() && p.Shared(i) && (strings.TrimSpace(a.Template) != "" || p.Kind(a.Open+1) == token.Identifier) &&
			!strings.Contains(a.Template, "v_") && !strings.Contains(a.Template, "s_") && p.SpaceOf(i) == syntax.Device
		if !ok || !p.Untouched(i) {
			continue
		}
		c := p.Report(InlinePTX, token.Range{First: i, Last: a.Open - 1}, "inline PTX cannot be assembled for an AMD GPU",
			"add a branch for __HIP_PLATFORM_AMD__ with portable C++ or an __builtin_amdgcn intrinsic")
		if c.Library = "device"; p.Node.Language == project.Header && !p.Porting() && c.Macro == "" && !p.hasNVIDIAConstraint(a) {
			c.Severity = source.Warning
			c.Message += "; the build fails once a kernel calls this function"
		}
	}
}

func (p *Pass) hasNVIDIAConstraint(a Assembly) bool {
	for i := a.Operands; i < a.Last; i++ {
		if p.Kind(i) == token.String && p.Is(i+1, "(") && strings.ContainsAny(p.Text(i), "fldhc") {
			return true
		}
	}
	return false
}
