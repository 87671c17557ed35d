package buildfile

import (
	"strings"

	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
	"github.com/hipshift/hipshift/transform/internal/source"
)

var versionOrderedAsText = &source.Rule{
	Name:     "version-ordered-as-text",
	Severity: source.Warning,
	Summary:  "A ROCm version is compared as text with `<` or `>`.",
	Why: "Text is ordered character by character, so 7.10 comes before 7.2, and 10.0 before 6.4. " +
		"That is what `<` and `>` do in a shell's `[[ ]]`, what `STRLESS` does in CMake, and what Python does with strings. " +
		"Equality and patterns are fine.",
	Language: "python",
	Bad:      `new_api = torch.version.hip >= "6.2"`,
	Good:     `new_api = Version(torch.version.hip) >= Version("6.2")`,
}

func mayOrderVersions(f *file) bool {
	for line := range f.amdLines() {
		if !containsAny(line, "ver", "major", "_int", "release") && !strings.Contains(line, "rocm") {
			continue
		}
		switch f.language {
		case cmakeLanguage:
			if containsAny(line, "strless", "strgreater") {
				return true
			}
		case pythonLanguage:
			if containsAny(strings.ReplaceAll(strings.ReplaceAll(strings.ReplaceAll(line, " ", ""), "=", ""), "'", `"`), `<"`, `>"`, `"<`, `">`) {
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

func checkVersionOrder(f *file) {
	if !mayOrderVersions(f) {
		return
	}
	for _, c := range f.script().Comparisons {
		if c.AsText && f.ordersVersions(c) {
			f.report(versionOrderedAsText, c.Span, "this orders ROCm versions as text, where 7.10 is below 7.2 and 10.0 below 6.4", orderHelp(f.language))
		}
	}
}

func (f *file) ordersVersions(c *outline.Condition) bool {
	if f.language != pythonLanguage {
		return f.script().meaningOf(c).version != nil ||
			!c.Right.Literal && (nameOf(c.Left.Text).isROCmVersion() || nameOf(c.Right.Text).isROCmVersion())
	}
	// Some version classes compare themselves with a string, and rightly.
	for _, writer := range f.script().writersBefore(c) {
		for _, read := range writer.Reads {
			if strings.HasSuffix(read.Name, "Version") {
				return false
			}
		}
	}
	return f.script().meaningOf(c).version != nil
}

func orderHelp(l language) string {
	switch l {
	case cmakeLanguage:
		return "use VERSION_LESS, VERSION_GREATER or their _EQUAL forms"
	case pythonLanguage:
		return "compare packaging.version.Version objects, or tuples of numbers"
	}
	return "compare major * 100 + minor with -lt or -ge, or use sort -V"
}
