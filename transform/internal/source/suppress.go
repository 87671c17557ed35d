package source

import (
	"slices"
	"strings"
)

// SuppressionMarker is in every comment that speaks to hipshift.
const SuppressionMarker = "hipshift:"

// Suppressions is what the comments of one file turn off.
type Suppressions struct {
	Ignores []Ignore // in the order of the file
	Off     []Span   // from "hipshift: off" to "hipshift: on"; sorted
}

// Ignore is a comment "hipshift: ignore RULE, RULE -- reason".
type Ignore struct {
	Rules   []string
	Target  int // the line that it covers: its own, or the next with code if it stands alone
	Comment Span
	Place   Place
}

// ReadSuppressions interprets those comments of f that have SuppressionMarker, in any language.
func ReadSuppressions(f *File, comments []Span) Suppressions {
	var s Suppressions
	off := false
	for _, comment := range comments {
		_, command, _ := strings.Cut(f.Slice(comment), SuppressionMarker)
		command, _, _ = strings.Cut(strings.TrimSuffix(command, "*/"), "--")
		words := strings.Fields(strings.ReplaceAll(strings.Clone(command), ",", " "))
		switch {
		case len(words) == 0:
		case words[0] == "off" && !off:
			s.Off, off = append(s.Off, Span{comment.Start, len(f.Text) + 1}), true
		case words[0] == "on" && off:
			s.Off[len(s.Off)-1].End, off = comment.End, false
		case words[0] == "ignore":
			s.Ignores = append(s.Ignores, Ignore{words[1:], targetLine(f, comment), comment, f.Place(comment)})
		}
	}
	return s
}

func targetLine(f *File, comment Span) int {
	before := f.Text[f.LineAt(comment.Start).Start:comment.Start]
	after := f.Text[comment.End:max(comment.End, f.LineAt(comment.End).End)]
	if strings.TrimSpace(before) != "" || strings.Trim(after, " \t\\") != "" {
		return f.Line(comment.Start)
	}
	// A reason may run on over further comment lines.
	const longestReason = 10
	opener := f.Text[comment.Start : comment.Start+1]
	next := f.NextLine(comment.End)
	for range longestReason {
		line := strings.TrimSpace(f.Slice(f.LineAt(next)))
		if !strings.HasPrefix(line, "//") && (opener != "#" || !strings.HasPrefix(line, "#")) {
			break
		}
		next = f.NextLine(next)
	}
	return f.Line(next)
}

// IsOff reports whether an offset lies between "hipshift: off" and "hipshift: on".
func (s *Suppressions) IsOff(offset int) bool { return AnyContains(s.Off, offset) }

// lineRule is a rule on one line.
type lineRule struct {
	line int
	rule string
}

// Covers returns a test of whether the comments suppress a finding.
func (s *Suppressions) Covers() func(Finding) bool {
	ignored := map[lineRule]bool{}
	for _, ignore := range s.Ignores {
		for _, rule := range ignore.Rules {
			ignored[lineRule{ignore.Target, rule}] = true
		}
	}
	return func(f Finding) bool { return ignored[lineRule{f.Line, f.Rule.Name}] || s.IsOff(f.Span.Start) }
}

// Unused returns the comments that name no rule, or one that none of a file's findings breaks, each with only those rules.
func (s *Suppressions) Unused(findings []Finding) (unused []Ignore) {
	broken := map[lineRule]bool{}
	for _, f := range findings {
		broken[lineRule{f.Line, f.Rule.Name}] = true
	}
	for _, ignore := range s.Ignores {
		named := len(ignore.Rules)
		ignore.Rules = slices.DeleteFunc(slices.Clone(ignore.Rules), func(rule string) bool { return broken[lineRule{ignore.Target, rule}] })
		if (len(ignore.Rules) > 0 || named == 0) && !s.IsOff(ignore.Comment.Start) {
			unused = append(unused, ignore)
		}
	}
	return unused
}
