package buildfile

import (
	"strings"

	"github.com/hipshift/hipshift/transform/internal/buildfile/eval"
	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
	"github.com/hipshift/hipshift/transform/internal/source"
)

func init() {
	register(rule{
		page: source.Rule{
			Name:     "version-ordered-as-text",
			Severity: source.Warning,
			Summary:  "A ROCm version is compared as text with `<` or `>`.",
			Why: "Text is ordered character by character, so 7.10 comes before 7.2, and 10.0 before 6.4. " +
				"That is what `<` and `>` do in a shell's `[[ ]]`, what `STRLESS` does in CMake, and what Python does with strings. " +
				"Equality and patterns are fine.",
			Language: "python",
			Bad:      `new_api = torch.version.hip >= "6.2"`,
			Good:     `new_api = Version(torch.version.hip) >= Version("6.2")`,
		},
		checkFile: checkVersionOrder,
	})
}

func mayOrderVersions(p *pass) bool {
	for line := range p.amdLines() {
		if !mayNameVersion(line) && !strings.Contains(line, "rocm") {
			continue
		}
		switch p.Language {
		case outline.CMake:
			if containsAny(line, "strless", "strgreater") {
				return true
			}
		case outline.Python:
			if ordersStrings(line) {
				return true
			}
		default:
			if containsAny(line, " < ", " > ", `\<`, `\>`) && containsAny(line, "[ ", "test ") {
				return true
			}
		}
	}
	return false
}

func checkVersionOrder(p *pass) {
	if !mayOrderVersions(p) {
		return
	}
	s := comparisonsOf(p)
	for _, c := range s.Comparisons {
		if c.AsText && ordersVersions(s, c) {
			p.report(c.Span, "this orders ROCm versions as text, where 7.10 is below 7.2 and 10.0 below 6.4", orderHelp(p.Language))
		}
	}
}

// comparisonsOf returns a script with all comparisons that may order versions. Of Python it parses only those lines.
func comparisonsOf(p *pass) *eval.Script {
	if p.Language != outline.Python {
		return p.script()
	}
	return eval.NewScript(outline.PythonPart(p.File, func(line source.Span) bool {
		return p.mentionsAMD(line) && (ordersStrings(p.Slice(line)) || strings.Contains(p.Slice(line), "Version("))
	}))
}

func ordersStrings(python string) bool {
	return strings.ContainsAny(python, "<>") &&
		containsAny(strings.NewReplacer(" ", "", "=", "", "'", `"`).Replace(python), `<"`, `>"`, `"<`, `">`)
}

func ordersVersions(s *eval.Script, c *eval.Condition) bool {
	if s.Language != outline.Python {
		return s.TestsVersion(c) ||
			!c.Right.Literal && (eval.NameOf(c.Left.Text).IsROCmVersion() || eval.NameOf(c.Right.Text).IsROCmVersion())
	}
	// An object such as LooseVersion(text) compares itself with a string as a version.
	for _, writer := range s.WritersBefore(c) {
		for _, read := range writer.Reads {
			if strings.HasSuffix(read.Name, "Version") {
				return false
			}
		}
	}
	return s.TestsVersion(c)
}

func orderHelp(l outline.Language) string {
	switch l {
	case outline.CMake:
		return "use VERSION_LESS, VERSION_GREATER or their _EQUAL forms"
	case outline.Python:
		return "compare packaging.version.Version objects, or tuples of numbers"
	}
	return "compare major * 100 + minor with -lt or -ge, or use sort -V"
}
