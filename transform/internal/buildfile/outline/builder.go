package outline

import (
	"strings"

	"github.com/hipshift/hipshift/transform/internal/source"
)

// builder collects an outline while a reader goes through the text.
type builder struct {
	Outline
	text   string
	scope  *Scope
	frames []*frame
}

// frame is an open chain or block.
type frame struct {
	outer  *Scope
	chain  *Chain // nil for a block
	branch *Branch
	// taken holds in the current branch, untaken after all so far, exited after one that left the block.
	taken, untaken, exited *Condition
}

func newBuilder(text string) *builder {
	file := &Scope{}
	file.Unit = file
	return &builder{text: text, scope: file, frames: []*frame{{outer: file}}}
}

func (b *builder) slice(s source.Span) string { return b.text[s.Start:s.End] }

func (b *builder) top() *frame { return b.frames[len(b.frames)-1] }

// add starts a statement in the current scope.
func (b *builder) add(s Statement) *Statement {
	s.Scope = b.scope
	if s.Unit == nil {
		s.Unit = b.scope.Unit
	}
	b.Statements = append(b.Statements, &s)
	if branch := b.top().branch; branch != nil {
		branch.Statements = append(branch.Statements, &s)
	}
	return &s
}

// keepIfSelfRead makes A="$A b" an append.
func keepIfSelfRead(s *Statement) {
	for _, read := range s.Reads {
		if read.Name == s.Variable && s.Effect == Set {
			s.Effect = Append
		}
	}
}

// narrow makes the rest of the current block depend on a test.
func (b *builder) narrow(test *Condition) {
	b.scope = &Scope{Parent: b.scope, Test: test, Unit: b.scope.Unit}
}

// openBlock starts a part that a return or an exit does not reach beyond, such as a loop.
func (b *builder) openBlock() { b.frames = append(b.frames, &frame{outer: b.scope}) }

// openUnit starts a block with variables of its own.
func (b *builder) openUnit(function string) {
	b.openBlock()
	b.scope = &Scope{Parent: b.scope, Function: function}
	b.scope.Unit = b.scope
}

func (b *builder) openChain(head source.Span) {
	chain := &Chain{Head: head}
	b.Chains = append(b.Chains, chain)
	b.frames = append(b.frames, &frame{outer: b.scope, chain: chain})
}

// branch starts the next arm of the open chain; without a test, its last.
func (b *builder) branch(test *Condition) {
	f := b.top()
	if f.chain == nil {
		return
	}
	f.taken, f.branch = join(And, f.untaken, test), nil
	if test == nil {
		f.chain.HasElse = true
	} else {
		f.untaken, f.branch = join(And, f.untaken, not(test)), &Branch{Test: test}
		f.chain.Branches = append(f.chain.Branches, f.branch)
	}
	b.scope = f.outer
	b.narrow(f.taken)
}

// exit notes that the current branch leaves its block, if when holds or is nil.
func (b *builder) exit(when *Condition) {
	if f := b.top(); f.taken != nil {
		f.exited = join(Or, f.exited, join(And, f.taken, when))
	}
}

// stop is an exit that is certain, so that the rest of its block never runs.
func (b *builder) stop() {
	b.exit(nil)
	b.narrow(never())
}

// close ends the innermost chain or block.
func (b *builder) close() {
	if len(b.frames) == 1 {
		return
	}
	f := b.top()
	b.frames, b.scope = b.frames[:len(b.frames)-1], f.outer
	if f.exited != nil {
		b.narrow(not(f.exited))
		b.scope.AfterExit = true
		b.exit(f.exited)
	}
}

// when reads something that runs only if a test holds.
func (b *builder) when(test *Condition, read func()) {
	b.openChain(source.Span{})
	b.branch(test)
	read()
	b.close()
}

// addText adds literal text to a statement, and the variables in it.
func (b *builder) addText(s *Statement, text source.Span) {
	s.Words = append(s.Words, text)
	for at := text.Start; at < text.End; at++ {
		if name, _ := variableAt(b.text[at:text.End]); name != "" {
			s.Reads = append(s.Reads, Read{Name: name, Start: at})
		}
	}
}

// trim takes white space off both ends of a span.
func (b *builder) trim(s source.Span) source.Span {
	s.Start = s.End - len(strings.TrimLeft(b.slice(s), " \t\n"))
	s.End = s.Start + len(strings.TrimRight(b.slice(s), " \t\n"))
	return s
}

// lineEnd returns the offset of the next line feed, or the length of text.
func lineEnd(text string, from int) int {
	if length := strings.IndexByte(text[from:], '\n'); length >= 0 {
		return from + length
	}
	return len(text)
}

func span(start, end int) source.Span { return source.Span{Start: start, End: end} }
