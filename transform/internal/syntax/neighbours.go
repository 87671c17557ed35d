package syntax

import "github.com/hipshift/hipshift/transform/internal/token"

// This file rules out, by its neighbours, what cannot be a declared name. Few uses pass, so few are parsed.

// mayDeclare reports whether the name at i can be one that is declared.
func (f *File) mayDeclare(i int) bool {
	outer := f.Outer(i)
	switch {
	case f.Is(outer, "[") && f.Is(i-1, "[", ",", "&"): // a structured binding, or a lambda's capture
		return f.Is(i+1, "=", "{", "(") && f.Is(f.Partner(outer)+1, "(", "{", "mutable", "->", "__device__", "__host__") ||
			f.Is(outer-1, "auto", "const", "&", "&&") && f.Is(f.Partner(outer)+1, "=", ":", "{", "(")
	case f.Kind(i+1) == token.Identifier: // it is followed by an attribute or by a macro for one, or else it is a type
		return (f.Is(i+1, "final") || f.isAttribute(i+1) || IsMacroCase(f.Text(i+1))) && f.followsType(i)
	case !f.Is(i+1, "(", "=", ";", ",", ")", "[", "{", ":", "}", ">", "#") && f.Kind(i+1) != token.DirectiveEnd:
		return false
	}
	before := f.previous(i)
	switch f.Text(before) {
	case "*", "&", "&&", ">", ">>", ">>>", "...":
		return !f.Is(before-1, "(", ",") || f.Is(before-1, ",") && f.mayListDeclarators(outer) || f.Is(i+1, ")") && f.Is(i+2, "(", "[")
	case "(":
		return f.Is(i+1, ")") && keywords[f.Text(before-1)] == typeKeyword // int (x)
	case ")":
		return f.Is(f.Partner(before)-1, "decltype") || f.isAttribute(f.Partner(before)-1) || f.Is(i+1, "=", ";", "[") && IsMacroCase(f.Text(f.Partner(before)-1))
	case "using", "namespace", "typename":
		return !f.Is(before-1, "using")
	case "struct", "class", "union", "enum":
		return f.Is(i+1, "{", ":", ";") || f.Is(before, "class") && f.Is(i+1, ",", ">", "=")
	case "const", "volatile":
		return f.Is(before-1, "*", ">") || f.followsType(before)
	case "}":
		return !f.Is(i+1, "(")
	case "{":
		return f.Is(i+1, ",", "=", "}", "#") && f.Has("enum") && f.Block(outer).Kind == Enum
	case ",":
		return f.mayListDeclarators(outer)
	}
	return f.followsType(i)
}

// followsType reports whether the token before i can end a type.
func (f *File) followsType(i int) bool {
	before := f.previous(i)
	class := keywords[f.Text(before)]
	return f.Kind(before) == token.Identifier && (class == noKeyword || class == typeKeyword || f.Is(before, "struct", "class", "union"))
}

// mayListDeclarators reports whether a comma right inside a bracket can come before a declared name.
func (f *File) mayListDeclarators(open int) bool {
	return open < 0 || f.Is(open, "{") && !f.Is(open-1, "=", ",", "(") || f.Is(open-1, "for", "if", "switch", "constexpr")
}
