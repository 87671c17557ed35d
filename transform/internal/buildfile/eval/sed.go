package eval

import (
	"regexp"
	"strings"
	"sync"

	"github.com/hipshift/hipshift/transform/internal/source"
)

// Replacement is a plain text that a script replaces in the converter's output.
type Replacement struct {
	From, To string
	Place    Place
}

var (
	sedCommand  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(?:sed|perl -p\w*)\s(?:.*\\\r?\n)*.*`) })
	sedArgument = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`'s[^\w\s'][^']*'|"s[^\w\s"](?:[^"\\]|\\.)*"`) })
)

// searchReplacements reads the substitutions of sed in a file that runs a converter.
func (f *finder) searchReplacements(file *source.File) {
	for _, command := range sedCommand().FindAllStringIndex(file.Text, -1) {
		if strings.Contains(file.Text[file.LineAt(command[0]).Start:command[0]], "#") {
			continue
		}
		for _, argument := range sedArgument().FindAllString(file.Text[command[0]:command[1]], -1) {
			for script := range strings.SplitSeq(argument[1:len(argument)-1], ";") {
				if from, to, ok := plainSubstitution(strings.TrimSpace(script)); ok {
					f.Replacements = append(f.Replacements, Replacement{from, to, f.place(file, command[0])})
				}
			}
		}
	}
}

// plainSubstitution reads s/FROM/TO/ if neither part has more of a pattern than dots and word boundaries.
func plainSubstitution(script string) (from, to string, ok bool) {
	if len(script) < len("s///") || script[0] != 's' {
		return "", "", false
	}
	const hidden = "\x00"
	delimiter := script[1:2]
	parts := strings.Split(strings.ReplaceAll(script[2:], `\`+delimiter, hidden), delimiter)
	if len(parts) != len([]string{"from", "to", "flags"}) {
		return "", "", false
	}
	plain := strings.NewReplacer(hidden, delimiter, `\.`, ".", `\"`, `"`, `\b`, "", `\<`, "", `\>`, "")
	from, to = plain.Replace(parts[0]), plain.Replace(parts[1])
	return from, to, from != "" && !strings.ContainsAny(from, `\[*^$`) && !strings.ContainsAny(to, `\&$`)
}
