package token

import (
	"slices"
	"sort"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/source"
)

// This file reads the tags of Jinja, with which projects generate variants of a kernel.
// Statements and comments are passed over, and an expression is a name, or a part of one.

// template is what a scanner knows of the tags so far.
type template struct {
	choices []choice
	raw     bool // between {% raw %} and {% endraw %}
	// Where each closer comes next, as far as that was looked for.
	statementEnd, expressionEnd, commentEnd int
}

// choice is an {% if %} whose {% endif %} has not come yet.
type choice struct {
	nest      nest // every branch starts from these brackets
	directive int
	settled   bool // ROCm surely takes one of the branches so far
}

// ScanExpanding is [Scan], but reads a Jinja template as the code that it stands for:
// with all its branches, except those that it leaves out for ROCm.
func ScanExpanding(file *source.File) (*File, error) {
	f, err := Scan(file)
	if !f.IsTemplate {
		return f, err
	}
	f.Release()
	return scan(file, &template{statementEnd: -1, expressionEnd: -1, commentEnd: -1})
}

// HasVaryingList reports whether a template decides how many items a range has.
func (f *File) HasVaryingList(r Range) bool {
	next := sort.SearchInts(f.varying, r.First)
	return next < len(f.varying) && f.varying[next] <= r.Last+1
}

// scanTag scans the tag that starts with the next brace, if one does. A plain scan only notes that there is one.
func (s *scanner) scanTag() bool {
	second := s.peek(s.at + 1)
	if second != '%' && second != '#' && second != '{' {
		return false
	}
	t := s.template
	if t == nil {
		s.IsTemplate = s.IsTemplate || s.startsUnlikeCode()
		return false
	}
	switch {
	case second == '%':
		return s.scanStatement()
	case t.raw:
	case second == '{':
		if end := s.nameEnd(s.at); end > s.at {
			s.emitName(end)
			return true
		}
	case s.next("#}", s.at+2, &t.commentEnd) < len(s.text):
		s.at = t.commentEnd + len("#}")
		return true
	}
	return false
}

// startsUnlikeCode reports whether the next two characters open a tag that C++ cannot have.
func (s *scanner) startsUnlikeCode() bool {
	const longestName = 80
	rest := s.text[s.at+2 : min(len(s.text), s.at+longestName)]
	switch s.text[s.at+1] {
	case '%':
		keyword, _ := splitStatement(rest)
		return slices.Contains([]string{"if", "for", "set", "macro", "include", "import", "from", "block", "extends", "raw"}, keyword)
	case '#':
		return s.directive < 0
	}
	_, after, _ := strings.Cut(rest, "}}")
	return strings.HasPrefix(after, "_")
}

// splitStatement returns the first word of a statement's text, and the rest.
func splitStatement(text string) (keyword, rest string) {
	text = strings.Trim(text, "+- \t\r\n")
	end := 0
	for end < len(text) && isWordByte(text[end]) {
		end++
	}
	return text[:end], text[end:]
}

// nameEnd returns the end of a name that goes on to an offset at least, and may have expressions after that.
func (s *scanner) nameEnd(end int) int {
	for !s.template.raw && strings.HasPrefix(s.text[end:], "{{") && s.next("}}", end, &s.template.expressionEnd) < len(s.text) {
		end, _ = s.wordEnd(s.template.expressionEnd + len("}}"))
	}
	return end
}

func (s *scanner) emitName(end int) {
	if text := s.text[s.at:end]; strings.Contains(text, ",") || strings.Contains(text, "join") {
		s.varying = append(s.varying, len(s.tokens))
	}
	s.lastWord = len(s.tokens)
	s.emit(Identifier, end)
	s.words.add(s.File)
}

// readStatement moves past the statement that starts at an offset. It fails for one that is never closed.
func (s *scanner) readStatement(start int) (keyword, rest string, ok bool) {
	end := s.next("%}", start+2, &s.template.statementEnd)
	if end == len(s.text) {
		return "", "", false
	}
	s.at = end + len("%}")
	keyword, rest = splitStatement(s.text[start+2 : end])
	return keyword, rest, true
}

func (s *scanner) scanStatement() bool {
	t := s.template
	keyword, test, ok := s.readStatement(s.at)
	if !ok {
		return false
	}
	s.varying = append(s.varying, len(s.tokens))
	if t.raw = keyword == "raw" || t.raw && keyword != "endraw"; t.raw {
		return true
	}
	if keyword == "if" || keyword == "for" { // a loop may have an else too
		t.choices = append(t.choices, choice{nest: s.nest, directive: s.directive})
	}
	for len(t.choices) > 0 {
		open := &t.choices[len(t.choices)-1]
		switch keyword {
		case "endif", "endfor":
			t.choices = t.choices[:len(t.choices)-1]
		case "if", "elif", "else":
			if open.directive == s.directive {
				s.nest = open.nest
			}
			if always, never := holdsForROCm(test); !open.settled && !never {
				open.settled = always
			} else {
				keyword, test = s.skipBranch()
				continue
			}
		}
		break
	}
	return true
}

// skipBranch moves past the statement that ends the current branch, and returns that.
func (s *scanner) skipBranch() (keyword, test string) {
	for depth := 0; ; {
		before, _, found := strings.Cut(s.text[s.at:], "{%")
		if found {
			keyword, test, found = s.readStatement(s.at + len(before))
		}
		switch {
		case !found:
			s.at = len(s.text)
			return "endif", ""
		case keyword == "if" || keyword == "for":
			depth++
		case depth == 0 && (keyword == "elif" || keyword == "else" || keyword == "endif"):
			return keyword, test
		case keyword == "endif" || keyword == "endfor":
			depth--
		}
	}
}

// holdsForROCm tells whether a test holds in all, or in none, of the variants that are generated for ROCm.
func holdsForROCm(test string) (always, never bool) {
	never = true
	for alternative := range strings.SplitSeq(withoutGroups(test), " or ") {
		all, failed := true, false
		for term := range strings.SplitSeq(alternative, " and ") {
			holds, known := termForROCm(term)
			all, failed = all && known && holds, failed || known && !holds
		}
		always, never = always || all, never && failed
	}
	return always, never
}

// withoutGroups returns a test with single spaces, and with a question mark for each part in parentheses.
func withoutGroups(test string) string {
	var plain strings.Builder
	depth := 0
	for _, c := range strings.ToLower(test) {
		switch {
		case c == '(':
			depth++
		case c == ')':
			if depth--; depth == 0 {
				plain.WriteString(" ? ")
			}
		case depth == 0:
			plain.WriteRune(c)
		}
	}
	return strings.Join(strings.Fields(plain.String()), " ")
}

// termForROCm knows a switch for the platform, such as is_rocm, and a comparison with a platform's name.
func termForROCm(term string) (holds, known bool) {
	term, negated := strings.CutPrefix(term, "not ")
	isROCm := func(word string) bool { return word == "rocm" || word == "hip" || word == "amd" }
	if words := strings.Fields(term); len(words) == 3 && (words[1] == "==" || words[1] == "!=") {
		value := strings.Trim(words[2], `"'`)
		return isROCm(value) == (words[1] == "==") != negated, isROCm(value) || value == "cuda" || value == "nvidia"
	}
	words := slices.DeleteFunc(strings.Split(term, "_"), func(word string) bool {
		return slices.Contains([]string{"is", "use", "using", "with", "on", "for", "build", "enable", "enabled"}, word)
	})
	return !negated, len(words) == 1 && isROCm(words[0])
}
