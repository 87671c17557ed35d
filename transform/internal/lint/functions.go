package lint

import "github.com/hipshift/hipshift/transform/internal/syntax"

// This file has what rules ask about the function around a token.

// innermostFunction returns the brace of the function or lambda that a return at token i would leave, or -1.
func (p *Pass) innermostFunction(i int) int {
	open := p.Outer(i)
	for open >= 0 && (!p.Is(open, "{") || p.Block(open).Kind != syntax.Function) {
		open = p.Outer(open)
	}
	return open
}

// isInTemplate reports whether a function or class around token i is a template.
func (p *Pass) isInTemplate(i int) bool {
	for open := p.Outer(i); open >= 0; open = p.Outer(open) {
		if !p.Is(open, "{") {
			continue
		}
		if statement, _ := p.Statement(open - 1); p.Is(statement.First, "template") || p.Find(p.Block(open).Head, "template") >= 0 {
			return true
		}
	}
	return false
}
