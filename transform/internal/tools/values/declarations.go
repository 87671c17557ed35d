package values

import (
	"regexp"
	"slices"
	"strings"
)

var (
	lineMarker     = regexp.MustCompile(`^# \d+ "([^"]*)"`)
	otherAttribute = regexp.MustCompile(`__attribute__ ?\(\((?:[^()]|\([^()]*\))*\)\)|\b(?:static|extern|inline|__inline__|const|constexpr)\b|&`)
	deviceFunction = regexp.MustCompile(`@\s*([\w\s]+?)\s+(operator\s*[-+*/<>=!]+|\w+)\s*\(([\w\s,*]+)\)`)
	redundantInt   = regexp.MustCompile(`\b(short|long|unsigned) int\b`)
	// The toolkit's private functions, those that other threads or memory take part in, and those that writtenCases has.
	leftOut = regexp.MustCompile(`internal|_impl$|_simpl_|operator=$|^r?normf?$|^(__)?(nvvm|nv_is|nv_fp128|nv_cvt|cuda|shfl|ballot|all|any|uni_|match|reduce|syncthreads|barrier|cluster|make_(u?char|u?short|float4))`)
)

// declaredCases returns a case for each device function of the toolkit whose result depends on its arguments alone.
// It takes the output of nvcc's preprocessor.
func declaredCases(preprocessed string) []Case {
	var toolkit strings.Builder
	inToolkit := false
	for line := range strings.Lines(preprocessed) {
		if marker := lineMarker.FindStringSubmatch(line); marker != nil {
			inToolkit = !strings.Contains(marker[1], "/c++/") && !strings.Contains(marker[1], "/bits/")
		} else if inToolkit {
			toolkit.WriteString(line)
		}
	}
	text := otherAttribute.ReplaceAllString(strings.ReplaceAll(toolkit.String(), "__attribute__((device))", "@"), " ")
	var cases []Case
	for _, parts := range deviceFunction.FindAllStringSubmatch(text, -1) {
		if c, ok := caseOf(parts[1], parts[2], strings.Split(parts[3], ",")); ok && !leftOut.MatchString(c.Name) {
			cases = append(cases, c)
		}
	}
	slices.SortFunc(cases, func(a, b Case) int { return strings.Compare(a.String(), b.String()) })
	return slices.CompactFunc(cases, func(a, b Case) bool { return a.String() == b.String() })
}

func caseOf(result, name string, parameters []string) (c Case, ok bool) {
	if c.Name, c.Void = name, result == "void"; !c.Void {
		c.Results = []string{typeIn(result)}
	}
	var passed []string
	for _, parameter := range parameters {
		if pointee, _, isPointer := strings.Cut(parameter, "*"); isPointer {
			passed = append(passed, "&"+string(rune('p'+len(passed)-len(c.Arguments))))
			c.Results = append(c.Results, typeIn(pointee))
		} else {
			passed = append(passed, string(rune('a'+len(c.Arguments))))
			c.Arguments = append(c.Arguments, typeIn(parameter))
		}
	}
	// One that starts with a pointer reads memory.
	if passed[0] != "a" || len(c.Results) == 0 || len(c.Arguments) > 4 || slices.Contains(slices.Concat(c.Arguments, c.Results), "") {
		return c, false
	}
	c.Expression = name + "(" + strings.Join(passed, ", ") + ")"
	switch operator, isOperator := strings.CutPrefix(strings.ReplaceAll(name, " ", ""), "operator"); {
	case isOperator && len(passed) == 1:
		c.Name, c.Expression = c.Arguments[0]+"::operator"+operator, operator+"a"
	case isOperator && c.Arguments[1] == "int":
		return c, false // a++, which gives a
	case isOperator:
		c.Name, c.Expression = c.Arguments[0]+"::operator"+operator, "a "+operator+" b"
	case slices.Contains([]string{"jn", "jnf", "yn", "ynf"}, name):
		c.Arguments[0] = "below32" // the time grows with the order
	case (name == "min" || name == "max") && slices.Contains(c.Arguments, "float") && slices.Contains(c.Arguments, "double"):
		c.Name += "(" + strings.Join(c.Arguments, ", ") + ")" // so that what the table says of these excuses no other overload
	case name == "__fns":
		c.Arguments[1] = "below32"
	}
	return c, true
}

// typeIn returns the key of valueTypes that a declaration has, with or without a name, or "".
func typeIn(declaration string) string {
	words := strings.Fields(redundantInt.ReplaceAllString(strings.Join(strings.Fields(declaration), " "), "$1"))
	for _, count := range []int{len(words), max(len(words)-1, 0)} {
		if name := strings.Join(words[:count], " "); valueTypes[name].count > 0 && (count == len(words) || words[count] != "double") {
			return name
		}
	}
	return ""
}
