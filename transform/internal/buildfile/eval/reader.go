package eval

import "github.com/hipshift/hipshift/transform/internal/source"

// reader turns an outline into a script. It keeps track of the open blocks for the reader of each language.
type reader struct {
	*Script
	scope  *Scope
	frames []*frame
}

// frame is an open chain or block.
type frame struct {
	outer   *Scope
	chain   *Chain // nil for a block
	branch  *Branch
	taken   *Condition // holds if the current branch runs
	untaken *Condition // holds if none of the branches so far runs
	exited  *Condition // holds if a branch has left the block around the chain
}

func newReader(s *Script) *reader {
	file := &Scope{}
	file.Unit = file
	return &reader{Script: s, scope: file, frames: []*frame{{outer: file}}}
}

func (r *reader) top() *frame { return r.frames[len(r.frames)-1] }

// add starts a statement in the current scope.
func (r *reader) add(s Statement) *Statement {
	s.Scope = r.scope
	if s.Unit == nil {
		s.Unit = r.scope.Unit
	}
	r.Statements = append(r.Statements, &s)
	if branch := r.top().branch; branch != nil {
		branch.Statements = append(branch.Statements, &s)
	}
	return &s
}

// keepIfSelfRead turns an assignment that reads its own variable, as A="$A b" does, into an append.
func keepIfSelfRead(s *Statement) {
	for _, read := range s.Reads {
		if read.Name == s.Variable && s.Effect == Set {
			s.Effect = Append
		}
	}
}

// narrow makes the rest of the current block depend on a test.
func (r *reader) narrow(test *Condition) {
	r.scope = &Scope{Parent: r.scope, Test: test, Unit: r.scope.Unit}
}

// openBlock starts a part that a return or an exit does not reach beyond, such as a loop.
func (r *reader) openBlock() { r.frames = append(r.frames, &frame{outer: r.scope}) }

// openUnit starts a block with variables of its own.
func (r *reader) openUnit(function string) {
	r.openBlock()
	r.scope = &Scope{Parent: r.scope, Function: function}
	r.scope.Unit = r.scope
}

func (r *reader) openChain(head source.Span) {
	chain := &Chain{Head: head, Scope: r.scope}
	r.Chains = append(r.Chains, chain)
	r.frames = append(r.frames, &frame{outer: r.scope, chain: chain})
}

// branch starts the next branch of the open chain. A nil test starts its else.
func (r *reader) branch(test *Condition) {
	f := r.top()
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
	r.scope = f.outer
	r.narrow(f.taken)
}

// exit notes that the current branch leaves its block, as return does: always if when is nil, or else if it holds.
func (r *reader) exit(when *Condition) {
	if f := r.top(); f.taken != nil {
		f.exited = join(Or, f.exited, join(And, f.taken, when))
	}
}

// stop is like exit, and also marks the rest of the current block as never run.
func (r *reader) stop() {
	r.exit(nil)
	r.narrow(never())
}

// close ends the innermost chain or block. What follows a chain runs only if none of its branches left.
func (r *reader) close() {
	if len(r.frames) == 1 {
		return
	}
	f := r.top()
	r.frames, r.scope = r.frames[:len(r.frames)-1], f.outer
	if f.exited != nil {
		r.narrow(not(f.exited))
		r.scope.AfterExit = true
		r.exit(f.exited)
	}
}

// when reads something that runs only if a test holds.
func (r *reader) when(test *Condition, read func()) {
	r.openChain(source.Span{})
	r.branch(test)
	read()
	r.close()
}

// addText adds literal text to a statement, and the variables in it.
func (r *reader) addText(s *Statement, text source.Span) {
	s.Words = append(s.Words, text)
	for at := text.Start; at < text.End; at++ {
		if name, _ := variableAt(r.Text[at:text.End]); name != "" {
			s.Reads = append(s.Reads, Read{Name: name, Start: at})
		}
	}
}

func span(start, end int) source.Span { return source.Span{Start: start, End: end} }
