package eval

import (
	"slices"
	"strings"
)

// noteSwitch follows the variables that a ROCm build turns off, as in if(USE_HIP) set(BUILD_SOLVER OFF).
// Another file often tests them, so the script that sets one cannot tell what that means.
func (w *cmakeWalk) noteSwitch(s *Script, c call, at position) {
	if c.name != "set" && c.name != "option" || len(c.assignment.values) == 0 || at.reached == No {
		return
	}
	name, value := unquote(s.Slice(c.assignment.variable)), strings.ToUpper(unquote(s.Slice(c.assignment.values[0])))
	switch isOff := slices.Contains([]string{"OFF", "FALSE", "NO", "0"}, value); {
	case s.RunsOnlyOnROCm(c.scope) && isPlainlyROCm(s, c.scope):
		w.switchedOff[name] = isOff
	case !isOff && c.name == "set" && at.reached == Yes:
		delete(w.switchedOff, name)
	}
}

// isPlainlyROCm reports whether the innermost test around a scope is that of the platform, and not one of a probe that may fail.
func isPlainlyROCm(s *Script, scope *Scope) bool {
	for scope.AfterExit {
		scope = scope.Parent
	}
	return scope.Test != nil && s.In(Situation{}).Holds(scope.Test) == No
}

// enters is [Build.Enters], with those variables off.
func (w *cmakeWalk) enters(b *Build, scope *Scope) Truth {
	for inner := scope; inner != nil && len(w.switchedOff) > 0; inner = inner.Parent {
		if inner.Test != nil && !inner.AfterExit && w.needsSwitchedOff(inner.Test) {
			return No
		}
	}
	return b.Enters(scope)
}

func (w *cmakeWalk) needsSwitchedOff(c *Condition) bool {
	if c.Operator == And {
		// Only the last part can be new: the others say that the earlier branches were not taken, and may be shared many times.
		return w.needsSwitchedOff(c.Parts[len(c.Parts)-1]) || c.Parts[0].Operator == IsSet && w.needsSwitchedOff(c.Parts[0])
	}
	return c.Operator == IsSet && !c.Loose && w.switchedOff[c.Left.Text]
}
