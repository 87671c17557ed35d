package propose

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Proposal is a configuration with the evidence for it.
type Proposal struct {
	Settings []Setting
	// Doubts are sentences on what the files do not tell.
	Doubts []string
}

// Setting is one key of hipshift.toml.
type Setting struct {
	Key          string
	Groups       []Group
	scalar, bare bool // it is no list; its value is no string
}

// Group is values that have the same evidence.
type Group struct {
	Values []string
	Why    string // a phrase, with the file and line
}

func (p *Proposal) set(key, value, why string) {
	p.Settings = append(p.Settings, Setting{Key: key, Groups: []Group{{[]string{value}, why}}, scalar: true})
}

func (p *Proposal) turnOn(key, why string) {
	p.set(key, "true", why)
	p.Settings[len(p.Settings)-1].bare = true
}

// list adds a key with those of the groups that have values, if any has.
func (p *Proposal) list(key string, groups ...Group) {
	setting := Setting{Key: key}
	for _, group := range groups {
		if len(group.Values) > 0 {
			setting.Groups = append(setting.Groups, group)
		}
	}
	if len(setting.Groups) > 0 {
		p.Settings = append(p.Settings, setting)
	}
}

func (p *Proposal) doubt(format string, values ...any) {
	if doubt := fmt.Sprintf(format, values...); !slices.Contains(p.Doubts, doubt) {
		p.Doubts = append(p.Doubts, doubt)
	}
}

// TOML returns the text of hipshift.toml, with the evidence as comments.
func (p *Proposal) TOML() []byte {
	const lineLength = 100
	text := []byte("# Written by `hipshift init`; edit it freely. Paths are relative to this file.\n")
	for _, setting := range p.Settings {
		first := setting.Groups[0]
		line := quoted(first.Values, ", ")
		if setting.bare {
			line = first.Values[0]
		}
		switch {
		case setting.scalar:
			text = fmt.Appendf(text, "\n%s\n%s = %s\n", comment(first.Why), setting.Key, line)
		case len(setting.Groups) == 1 && len(setting.Key)+len(line) < lineLength:
			text = fmt.Appendf(text, "\n%s\n%s = [%s]\n", comment(first.Why), setting.Key, line)
		default:
			text = fmt.Appendf(text, "\n%s = [\n", setting.Key)
			for _, group := range setting.Groups {
				text = fmt.Appendf(text, "  %s\n  %s,\n", comment(group.Why), quoted(group.Values, ",\n  "))
			}
			text = append(text, "]\n"...)
		}
	}
	return text
}

// comment escapes what a file's name may bring along and TOML forbids.
func comment(phrase string) string {
	escaped := strconv.QuoteToGraphic(phrase)
	return "# " + escaped[1:len(escaped)-1]
}

// quoted relies on values being printable UTF-8, whose escapes are the same in Go and TOML.
func quoted(values []string, separator string) string {
	var all []string
	for _, value := range values {
		all = append(all, strconv.QuoteToGraphic(value))
	}
	return strings.Join(all, separator)
}
