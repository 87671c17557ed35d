package syntax

import "github.com/hipshift/hipshift/transform/internal/token"

// This file is about if, for, while and switch. A macro in one, or a declaration where the grammar takes none,
// would spoil the tree of all of it. So its parts are parsed alone, and its outline without them.

// opensHeader reports whether token i is the parenthesis after if, for, while or switch.
func (f *File) opensHeader(i int) bool {
	return f.Is(i, "(") && (f.Is(i-1, "if", "for", "while", "switch") || f.Is(i-1, "constexpr") && f.Is(i-2, "if"))
}

func (f *File) keywordOf(header int) int {
	if f.Is(header-1, "constexpr") {
		return header - 2
	}
	return header - 1
}

// declarationInControl returns the declaration of the name at i, or nil, if that is in a header or is all that a statement controls.
// It is sure of that if the part with the name parses without a fault.
func (f *File) declarationInControl(i int) (d *Declaration, sure bool) {
	brace := f.brace(i)
	if f.contextOf(i) != Statements {
		return nil, false
	}
	top := i // or the outermost bracket around it that belongs to the declaration
	for f.Outer(top) != brace && !f.opensHeader(f.Outer(top)) {
		top = f.Outer(top)
	}
	statement, header := f.excerptAround(i, cuts{atElse: true}), f.Outer(top)
	part := f.partAround(top, statement.Range)
	switch {
	case header != brace:
		if d, _ = f.declarationIn(token.Range{First: f.keywordOf(header), Last: f.closer(header)}, i, statement.branch); d != nil {
			return d, true
		}
	case part.First == statement.First:
		return nil, false
	}
	switch d, sure = f.declarationIn(part, i, statement.branch); {
	case d == nil || d.Local.Last <= part.Last:
	case header == brace:
		f.makeLocal(d, d.KnownAfter, part.Last)
	case d.Value.Len() <= 0: // a product, as in `if (a * b)`
		return nil, sure
	default:
		f.makeLocal(d, d.KnownAfter, f.endOfControl(header))
	}
	return d, sure
}

// declarationIn parses some tokens as a statement, and returns the declaration of the name at i, or nil.
func (f *File) declarationIn(tokens token.Range, i, branch int) (d *Declaration, sure bool) {
	t := f.parseExcerpt(excerpt{Range: tokens, branch: branch}, f.brace(i), Statements)
	name := t.nodeAt(i)
	if name == nil || t.root.faulty {
		return nil, false
	}
	return f.declarationOfNode(t, name, i), true
}

// partAround returns the tokens around i up to a semicolon, a header, an else or a do, or the bracket that holds them.
func (f *File) partAround(i int, statement token.Range) token.Range {
	outer, part := f.Outer(i), token.Range{First: i, Last: max(i, f.Partner(i))}
	for at := f.previous(i); at >= statement.First && at > outer && !f.Is(at, ";", "else", "do") && !f.opensHeader(f.Partner(at)); at = f.previous(part.First) {
		if part.First = at; f.Is(at, ")", "]", "}") && f.Partner(at) >= 0 {
			part.First = f.Partner(at)
		}
	}
	for at := f.next(part.Last); at <= statement.Last && at != f.Partner(outer) && !f.Is(at, ";"); at = f.next(part.Last) {
		part.Last = max(at, f.Partner(at))
	}
	return part
}

// endOfControl returns the last token of the statement that has a header. If that cannot be told, it is the end of the block.
func (f *File) endOfControl(header int) int {
	keyword := f.keywordOf(header)
	e := excerpt{Range: token.Range{First: keyword, Last: f.closer(header)}, branch: -1}
	if !f.extendForth(&e, cuts{}) {
		return f.restOfBlock(keyword).Last
	}
	t := &tree{words: f.outline(token.Range{First: keyword, Last: f.endOfExcerpt(e)})}
	t.root = parseIn(Statements, t.words)
	if control := t.nodeAt(keyword); control.is("if_statement", "for_statement", "while_statement", "switch_statement") && !control.faulty {
		return t.tokensOf(control).Last
	}
	return f.endOfExcerpt(e)
}

// emptyHeaders has what an outline keeps of a keyword and its parentheses.
var emptyHeaders = map[string]string{"if": "if(x)", "for": "for(;;)", "while": "while(x)", "switch": "while(x)", "catch": "catch(...)"}

// outline returns the words of some statements, with empty headers and blocks, and a semicolon for each other statement.
func (f *File) outline(statements token.Range) (words []word) {
	atStart := true // of a statement, but for macros such as FOREVER and EACH(a), which open loops
	for i := statements.First; i <= statements.Last; i = f.next(i) {
		switch text := f.Text(i); {
		case emptyHeaders[text] != "":
			words, atStart = append(words, word{emptyHeaders[text], i}), true
		case text == ";" || text == "else" || text == "do" || text == "try":
			words, atStart = append(words, word{text, i}), true
		case text == "{" && atStart && !f.isInitializerOfName(i):
			words, i = append(words, word{"{", i}, word{"}", f.closer(i)}), f.closer(i)
		default:
			atStart = atStart && (text == "(" || text == "constexpr" || f.plainText(i) == anyName)
			i = max(i, f.Partner(i))
		}
	}
	return words
}

// isInitializerOfName tells the brace of `T a{1};` from that of `FOREVER {...}`.
func (f *File) isInitializerOfName(open int) bool {
	return f.plainText(f.previous(open)) == anyName && !f.holdsStatements(open) && f.Is(f.next(f.closer(open)), ";", ",", ".")
}
