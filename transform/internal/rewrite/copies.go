package rewrite

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
	"github.com/hipshift/hipshift/transform/internal/lint"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// guardNeedlessCopies keeps for NVIDIA alone what ROCm can never reach, and cannot compile:
// a case for a value that HIP does not have, and the second of two copies that become the same.
func (e *editor) guardNeedlessCopies() {
	if e.Minimal {
		return
	}
	for _, m := range e.Mentions() {
		if m.HIP == "" && m.Kind == rules.EnumValue && e.Is(m.At-1, "case") && e.Is(m.At+1, ":") && e.free(m.At) {
			if section, ok := e.caseSection(m.At); ok {
				e.keepForNVIDIA(section)
			}
		}
	}
	const mostCopies = 16 // of one case or function; any further ones become findings
	copies := map[int]int{}
	for _, merger := range e.Mergers(func(m lint.Mention) string {
		if !e.free(m.At) {
			return ""
		}
		return m.HIP
	}) {
		if copies[merger.Earlier.At]++; copies[merger.Earlier.At] > mostCopies {
			continue
		}
		earlier, _ := e.Statement(merger.Earlier.At)
		later, ok := e.Statement(merger.Later.At)
		same := e.shape(earlier) == e.shape(later)
		if merger.IsCase {
			later, ok = e.caseSection(merger.Later.At)
			same = e.shape(e.caseBody(merger.Earlier.At)) == e.shape(e.caseBody(merger.Later.At))
		}
		// Under different conditions, the earlier copy may be missing.
		if ok && same && !e.Is(later.First, "template") && e.Node.BranchAt(e.File.File, merger.Earlier.At) == e.Node.BranchAt(e.File.File, merger.Later.At) {
			e.keepForNVIDIA(later)
		}
	}
}

// shape spells some tokens as HIP will, without the wording of their strings.
func (e *editor) shape(r token.Range) string {
	words := e.Texts(r)
	for n, word := range words {
		if name, _ := e.Rules.Name(word); name.HIP != "" {
			words[n] = name.HIP
		} else if strings.HasPrefix(word, `"`) {
			words[n] = `""`
		}
	}
	return strings.Join(words, " ")
}

// caseBody returns the statements that the label whose value is at i leads to, past any labels that follow it.
func (e *editor) caseBody(i int) token.Range {
	body := token.Range{First: i + 2}
	for e.Is(body.First, "case") && e.Is(body.First+2, ":") {
		body.First += 3
	}
	end := e.Inside(e.Outer(i)).Last
	for body.Last = body.First - 1; body.Last < end && !e.Is(body.Last+1, "case", "default", "#"); {
		body.Last = max(body.Last+1, e.Partner(body.Last+1))
	}
	return body
}

// caseSection returns what goes with a label: its statements too, if nothing else leads to them.
func (e *editor) caseSection(i int) (token.Range, bool) {
	label := token.Range{First: i - 1, Last: i + 1}
	if e.Is(i+2, "case", "default") || e.Is(i-2, ":") && !e.claimed[i-2] {
		return label, true
	}
	first := label.First
	for e.Is(first-1, ":") && e.Is(first-3, "case") {
		first -= 3
	}
	previous := first - 1
	for e.Is(previous, "}") {
		previous--
	}
	statement, _ := e.Statement(previous - 1)
	leaves := previous == e.Outer(i) || e.Is(previous, ";") && e.Find(statement, "if", "else", "for", "while") < 0 && e.Find(statement, "return", "break", "throw") >= 0 &&
		(previous == first-1 || e.Is(e.Partner(first-1)-1, ":"))
	label.Last = e.caseBody(i).Last
	return label, leaves && !e.Is(label.Last+1, "#")
}

// keepForNVIDIA puts whole lines under #ifndef, if the tokens are whole lines.
func (e *editor) keepForNVIDIA(r token.Range) {
	span := e.SpanOf(r)
	rest := strings.TrimSpace(e.Source.Text[span.End:max(span.End, e.Source.LineAt(span.End).End)])
	if e.InDirective(r.First) || !e.startsLine(r.First) || rest != "" && (!strings.HasPrefix(rest, "//") || strings.HasSuffix(rest, `\`)) ||
		e.DirectivesBefore(r.First) != e.DirectivesBefore(r.Last) || slices.ContainsFunc([]int{r.First, r.Last}, func(i int) bool { return !e.free(i) }) {
		return
	}
	end, opening := e.Source.NextLine(span.End), ""
	if e.Source.LineAt(span.End).End == len(e.Source.Text) {
		opening = e.newline()
	}
	e.insert(e.lineStart(r.First), e.lines("#ifndef "+platformMacro))
	e.insert(end, opening+e.lines("#endif"))
	e.claim(r)
	e.KeptForNVIDIA = append(e.KeptForNVIDIA, span)
	if e.guardedAt == 0 || r.First < e.guardedAt {
		e.guardedAt = max(1, r.First)
	}
	e.count("runtime", 0)
}
