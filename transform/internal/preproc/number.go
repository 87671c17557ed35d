package preproc

import (
	"cmp"
	"strings"
)

// number is an intmax_t or uintmax_t. Its zero value is unknown.
type number struct {
	bits            int64
	unsigned, known bool
	atLeast         int64 // if positive, what an unknown number is known to reach
}

func boolean(b bool) number {
	if b {
		return number{bits: 1, known: true}
	}
	return number{known: true}
}

func (n number) truth() Truth {
	switch {
	case n.atLeast > 0:
		return True
	case !n.known:
		return Unknown
	case n.bits != 0:
		return True
	}
	return False
}

func apply(operator string, a, b number) number {
	// One side may settle a logical operator, whatever the other is.
	if settles, logical := logicalOperator(operator); logical {
		switch {
		case a.truth() == settles || b.truth() == settles:
			return boolean(settles == True)
		case a.truth() != Unknown && b.truth() != Unknown:
			return boolean(settles != True)
		}
		return number{}
	}
	result := number{unsigned: a.unsigned || b.unsigned, known: a.known && b.known}
	order := cmp.Compare(a.bits, b.bits)
	if result.unsigned {
		order = cmp.Compare(uint64(a.bits), uint64(b.bits))
	}
	switch operator {
	case "==", "!=", "<", ">", "<=", ">=":
		if isAbove(a, b, operator == ">=" || operator == "<") {
			order, result.known = 1, true
		} else if isAbove(b, a, operator == "<=" || operator == ">") {
			order, result.known = -1, true
		}
		holds := strings.Contains(operator, [...]string{"<", "=", ">"}[order+1])
		if operator == "!=" {
			holds = order != 0
		}
		return number{bits: boolean(holds).bits, known: result.known}
	case "<<", ">>":
		result.unsigned, result.known = a.unsigned, result.known && uint64(b.bits) < 64
	case "/", "%":
		result.known = result.known && b.bits != 0
	}
	switch {
	case !result.known:
	case result.unsigned:
		result.bits = int64(arithmetic(operator, uint64(a.bits), uint64(b.bits)))
	default:
		result.bits = arithmetic(operator, a.bits, b.bits)
	}
	return result
}

// isAbove reports whether the lower bound of a number puts it above a known one, or level with it if that gives the same answer.
func isAbove(bounded, other number, orLevel bool) bool {
	return bounded.atLeast > 0 && other.known && other.bits >= 0 && (bounded.atLeast > other.bits || orLevel && bounded.atLeast == other.bits)
}

func logicalOperator(operator string) (settledBy Truth, ok bool) {
	switch operator {
	case "||", "or":
		return True, true
	case "&&", "and":
		return False, true
	}
	return Unknown, false
}

func arithmetic[T int64 | uint64](operator string, a, b T) T {
	switch operator {
	case "|":
		return a | b
	case "^":
		return a ^ b
	case "&":
		return a & b
	case "<<":
		return a << b
	case ">>":
		return a >> b
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	case "/":
		return a / b
	}
	return a % b
}
