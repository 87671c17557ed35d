package transform_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform"
)

// isSurelyRead reports whether the source that a finding of convert starts from surely reads its line or, if that
// defines a macro, a use of that definition. It asks check, which objects to a needless suppression just on such lines.
func (t *promiseTrial) isSurelyRead(tree files, f transform.Finding, rocm string) bool {
	root := f.Chain[0].Path
	if !isSourceName(root) {
		return false
	}
	const probe = " // hipshift: ignore probe\n"
	var use *regexp.Regexp
	if macro := definedMacro.FindStringSubmatch(f.Excerpt); macro != nil {
		use = regexp.MustCompile(`^[^#]*\b` + macro[1] + `\b`)
	}
	probed := files{configName: fmt.Sprintf("converter = \"hipshift\"\nsources = [%q]\n", root)}
	for name, text := range tree {
		for n, line := range slices.Collect(strings.Lines(text)) {
			switch isFound := name == f.Path && n+1 == f.Line; {
			case name == configName && (strings.HasPrefix(line, "converter ") || strings.HasPrefix(line, "sources ")):
				line = ""
			case isFound && use == nil:
				code, _, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "//")
				line = code + probe
			case isFound:
				line += "#define PROBED\n"
			case use != nil && use.MatchString(line):
				line += "#ifdef PROBED\nint probe;" + probe + "#endif\n"
			}
			probed[name] += line
		}
	}
	options := checkIn(t.folderWith(probed))
	options.ROCm = rocm
	return slices.ContainsFunc(t.check(options).Findings, func(f transform.Finding) bool { return strings.Contains(f.Message, `no rule "probe"`) })
}

func isSourceName(name string) bool {
	return strings.HasSuffix(name, ".cu") || strings.HasSuffix(name, ".cpp") || strings.HasSuffix(name, ".hip")
}
