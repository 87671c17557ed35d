package outline

import "github.com/hipshift/hipshift/transform/internal/source"

// gapFiller makes a tree lossless. Tree-sitter and the YAML library leave some bytes out of
// their trees, and after a syntax error their spans can overlap.
type gapFiller struct {
	text     string
	comments []source.Span // sorted; those that the walk has passed are cut off
}

// fill keeps each child inside its parent and after its sibling, and adds a leaf of Text for each run of bytes that was left out.
func (g *gapFiller) fill(n *Node) {
	if len(n.Children) == 0 && n.Kind != File {
		return
	}
	children, at := make([]*Node, 0, len(n.Children)), n.Start
	for _, child := range n.Children {
		child.Start = min(max(child.Start, at), n.End)
		child.End = min(max(child.End, child.Start), n.End)
		children = append(g.appendText(children, span(at, child.Start)), child)
		g.fill(child)
		at = child.End
	}
	n.Children = g.appendText(children, span(at, n.End))
}

func (g *gapFiller) appendText(nodes []*Node, gap source.Span) []*Node {
	var run *Node
	for at := gap.Start; at < gap.End; at++ {
		switch {
		case g.inComment(at), isBlank(g.text[at]), continuesLine(g.text, at):
			run = nil
		case run == nil:
			run = leaf(Text, "", span(at, at+1))
			nodes = append(nodes, run)
		default:
			run.End++
		}
	}
	return nodes
}

// inComment must be asked about offsets in rising order.
func (g *gapFiller) inComment(at int) bool {
	for len(g.comments) > 0 && g.comments[0].End <= at {
		g.comments = g.comments[1:]
	}
	return len(g.comments) > 0 && g.comments[0].Contains(at)
}
