package buildfile

import (
	"slices"
	"strings"
	"sync"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/buildfile/eval"
	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
	"github.com/hipshift/hipshift/transform/internal/source"
)

func init() {
	register(rule{
		page: source.Rule{
			Name:     "cuda-none-on-rocm",
			Severity: source.Error,
			Summary:  "Python code that runs on ROCm takes `torch.version.cuda` or `CUDA_HOME` for a string.",
			Why: "Both are None in a PyTorch for ROCm, so splitting, parsing, ordering or joining them raises an exception.\n\n" +
				"It is reported in a file that tests for ROCm, where no test and no `try` keeps ROCm from the line. " +
				"In a function it is a warning, and is given only if that function tests for ROCm or the file calls it.",
			Language: "python",
			Bad:      "flags = [\"-DAMD\"] if torch.version.hip else []\nmajor = torch.version.cuda.split(\".\")[0]",
			Good:     "flags = [\"-DAMD\"] if torch.version.hip else []\nmajor = (torch.version.hip or torch.version.cuda).split(\".\")[0]",
		},
		checkFile: checkNoneValues,
	})
}

func checkNoneValues(p *pass) {
	if p.Language != outline.Python || len(p.amd) == 0 {
		return
	}
	testsForROCm := sync.OnceValue(func() bool { return mayTestForROCm(p) })
	for name, counterpart := range rules.Scripts().NoneOnROCm {
		for at := range occurrences(p.Text, name) {
			if mayBeOperand(lineBefore(p.Text, at.Start), p.Text[at.End:]) && !isPlainlyGuarded(p.Text, at, counterpart) && testsForROCm() {
				p.checkNoneValue(at, counterpart)
			}
		}
	}
}

// takeOnlyStrings are the functions that are known to fail for None.
var takeOnlyStrings = []string{"int", "float", "parse", "Version", "Path"}

// mayBeOperand spares the parse of a file that only tests or prints the value.
func mayBeOperand(before, after string) bool {
	before, after = strings.TrimRight(before, " "), strings.TrimLeft(after, " ")
	if after != "" && strings.IndexByte(".[+<>", after[0]) >= 0 || before != "" && strings.IndexByte("+<>", before[len(before)-1]) >= 0 {
		return true
	}
	callee := before[:max(0, strings.LastIndexByte(before, '('))]
	return strings.TrimSpace(before) == "" && strings.HasPrefix(after, ",") || strings.HasSuffix(callee, "path.join") ||
		slices.ContainsFunc(takeOnlyStrings, func(name string) bool { return strings.HasSuffix(callee, name) && !strings.HasSuffix(callee, "print") })
}

// isPlainlyGuarded spares the parse where the test for None comes just before the use, as it mostly does.
func isPlainlyGuarded(text string, at source.Span, counterpart string) bool {
	name, line := text[at.Start:at.End], lineBefore(text, at.Start)
	previous := strings.TrimSpace(lineBefore(text, max(0, at.Start-len(line)-1)))
	both := previous + " " + strings.TrimSpace(line)
	return previous == "if "+name+":" || previous == "if "+name+" is not None:" ||
		strings.HasSuffix(both, name+" is not None and") || strings.HasSuffix(both, counterpart+" is None and")
}

func (p *pass) checkNoneValue(at source.Span, counterpart string) {
	s, name := p.script(), p.Slice(at)
	spot := s.SpotAt(at.End - 1)
	level := 0
	if spot.Around(0).Role == "attribute" {
		level++
	}
	value := spot.Around(level)
	if spot.Around(0).Kind != "identifier" || value.End != at.End || !isPyTorchs(s, value, name) || !needsString(s, spot, level) || !s.TestsForROCm() {
		return
	}
	// A try may handle the failure, and a decorator may skip a test.
	if spot.Within("try_statement", "with_statement", "decorated_definition") {
		return
	}
	b := s.In(eval.Situation{OnROCm: true, DefaultOptions: true, EntersROCmCode: true, EntersBlocksThatTestForROCm: true})
	if b.Enters(spot.Scope) != eval.Yes || !b.IsKnownToBeCalled(spot.Scope) {
		return
	}
	finding := p.report(value.Span, name+" is None on ROCm, so this raises an exception", "use "+counterpart+" there, or test first that "+name+" is not None")
	if spot.Within("function_definition") || s.In(eval.Situation{OnROCm: true, DefaultOptions: true}).Enters(spot.Scope) != eval.Yes {
		finding.Severity = source.Warning
	}
}

// isPyTorchs tells PyTorch's value from a variable of the project with the same name.
func isPyTorchs(s *eval.Script, value *outline.Node, name string) bool {
	written := s.Slice(value.Span)
	if len(s.Writers(written)) > 0 {
		return false
	}
	if written != name {
		return strings.HasSuffix(written, "cpp_extension."+name)
	}
	return strings.HasPrefix(name, "torch.") || slices.ContainsFunc(s.Imports, func(imported eval.Import) bool {
		return imported.Name == name && imported.Module == "torch.utils.cpp_extension"
	})
}

// needsString reports whether the node at a level of a spot is used in a way that None does not allow.
func needsString(s *eval.Script, spot eval.Spot, level int) bool {
	value, user := spot.Around(level), spot.Around(level+1)
	switch user.Kind {
	case "attribute", "subscript":
		return value.Start == user.Start
	case "binary_operator":
		return user.Child("operator").Kind == "+"
	case "comparison_operator":
		return slices.ContainsFunc(user.Children, func(n *outline.Node) bool { return slices.Contains([]outline.Kind{"<", "<=", ">", ">="}, n.Kind) })
	case "argument_list":
		function := s.Slice(spot.Around(level + 2).Child("function").Span)
		return strings.HasSuffix(function, "path.join") ||
			slices.Contains(takeOnlyStrings, function[strings.LastIndexByte(function, '.')+1:])
	}
	return false
}
