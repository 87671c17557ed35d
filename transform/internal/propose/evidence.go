package propose

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/coverage"
	"github.com/hipshift/hipshift/transform/internal/preproc"
	"github.com/hipshift/hipshift/transform/internal/units"
)

// value is what a build may give a macro.
type value string

const (
	off value = ""
	on  value = "1"
)

// group is an #if with its further branches.
type group struct {
	file *units.File
	step int
}

// effect is what one value of a macro selects.
type effect struct {
	// only is the code that some other value rules out, whether or not a source reads it.
	only units.Tally
	// gain is the GPU lines that are not judged yet, and that the value may bring in.
	gain int
}

// evidence is what a project's code shows of one macro.
type evidence struct {
	values  []value // off comes first
	effects map[value]*effect
	// besideROCm is set if it selects a branch with no HIP, in a group that has one for ROCm.
	besideROCm bool
	// orROCm is set if a condition takes either it or a macro of ROCm.
	orROCm bool
	// hasUnreadCode is set if it selects GPU code that no source reads, in a group that one does.
	hasUnreadCode bool
	// hasNoNumber is set if no file that a source reads defines it as one.
	hasNoNumber bool
}

// conditions answers what the conditions of a project do with a macro, given what some walks have read.
type conditions struct {
	graph   *units.Graph
	groups  map[string][]group // by each macro that they test
	choices choices

	reads   *coverage.Reads
	known   map[string]*evidence
	numbers map[string]bool // the macros that a file which is read defines as a number
}

func indexConditions(graph *units.Graph, chosen choices) *conditions {
	c := &conditions{graph: graph, groups: map[string][]group{}, choices: chosen}
	for _, file := range graph.Files {
		for n, step := range file.Steps {
			for _, word := range step.Condition {
				at, known := group{file, int(step.Group)}, c.groups[word]
				if n != file.GuardStep() && word != "defined" && preproc.IsIdentifier(word) && (len(known) == 0 || known[len(known)-1] != at) {
					c.groups[word] = append(known, at)
				}
			}
		}
	}
	return c
}

// after forgets what followed from earlier walks.
func (c *conditions) after(reads *coverage.Reads) {
	c.reads, c.known, c.numbers = reads, map[string]*evidence{}, map[string]bool{}
	for _, file := range c.graph.Where(reads.Entered) {
		for _, step := range file.Steps {
			if step.Op == preproc.Define && c.groups[step.Operand] != nil && reads.Status(file, step.In) != coverage.Unread {
				_, err := strconv.Atoi(strings.Trim(step.Macro.Text, " \t()"))
				c.numbers[step.Operand] = c.numbers[step.Operand] || err == nil
			}
		}
	}
}

// branches returns the steps that open the branches of a group.
func (g group) branches() (steps []int) {
	for n := g.step; n < len(g.file.Steps) && g.file.Steps[n].Op != preproc.Endif; n = int(g.file.Steps[n].Next) {
		steps = append(steps, n)
	}
	return steps
}

func (c *conditions) evidenceOf(macro string) *evidence {
	if e := c.known[macro]; e != nil {
		return e
	}
	e := &evidence{values: c.valuesOf(macro), effects: map[value]*effect{}}
	for _, v := range e.values {
		e.effects[v] = &effect{}
	}
	e.hasNoNumber = !c.numbers[macro]
	c.known[macro] = e // before it is complete, since macros may define each other
	counted := map[value]map[*units.File]bool{}
	for _, g := range c.groups[macro] {
		steps, taken := g.branches(), map[value][]preproc.Truth{}
		for _, v := range e.values {
			taken[v] = g.taken(steps, assumption{c, macro, v, e.values})
		}
		for n, step := range steps {
			least := rank(taken[off][n])
			for _, v := range e.values {
				least = min(least, rank(taken[v][n]))
			}
			for _, v := range e.values {
				if rank(taken[v][n]) == least {
					continue
				}
				if counted[v] == nil {
					counted[v] = map[*units.File]bool{}
				}
				all, open := c.linesUnder(g.file, step, counted[v])
				if e.effects[v].gain += open; least == rank(preproc.False) {
					e.effects[v].only = e.effects[v].only.Plus(all)
				}
				opens := g.file.Steps[step]
				if v != off && least == rank(preproc.False) && c.reads.Status(g.file, opens.After) == coverage.Unread && c.reads.Status(g.file, opens.In) == coverage.Judged {
					e.hasUnreadCode = true
				}
				if v != off && all.HIP == 0 {
					e.noteROCmBeside(g, steps, step, macro)
				}
			}
		}
	}
	return e
}

// rank orders truths from false to true.
func rank(t preproc.Truth) int {
	return [...]int{preproc.False: 0, preproc.Unknown: 1, preproc.True: 2}[t]
}

// taken returns whether each branch of a group is the one that is read.
func (g group) taken(steps []int, env preproc.Env) []preproc.Truth {
	taken, reached := make([]preproc.Truth, len(steps)), preproc.True
	for n, step := range steps {
		holds := preproc.True
		if g.file.Steps[step].Op != preproc.Else {
			holds, _ = preproc.Evaluate(g.file.Steps[step].Condition, env) // an error leaves it unknown
		}
		switch {
		case reached == preproc.False || holds == preproc.False:
			taken[n] = preproc.False
		case holds == preproc.True:
			taken[n], reached = reached, preproc.False
		default:
			taken[n], reached = preproc.Unknown, preproc.Unknown
		}
	}
	return taken
}

func (e *evidence) noteROCmBeside(g group, steps []int, own int, macro string) {
	if !slices.Contains(g.file.Steps[own].Condition, macro) {
		return
	}
	for _, step := range steps {
		condition := g.file.Steps[step].Condition
		namesROCm := slices.ContainsFunc(condition, func(word string) bool { return word != macro && namesROCm(word) }) && !slices.Contains(condition, "!")
		if step == own {
			e.orROCm = e.orROCm || namesROCm && !slices.Contains(condition, "&&")
		} else if !slices.Contains(condition, macro) {
			e.besideROCm = e.besideROCm || namesROCm || g.file.LinesIn(g.file.Steps[step].After).HIP > 0
		}
	}
}

// linesUnder returns the code in the branch that a step opens, and how many of its GPU lines hang on an unknown macro.
// It takes in what hangs on that branch in other places: the files that it includes, and the code under the macros that it defines.
func (c *conditions) linesUnder(file *units.File, opener int, counted map[*units.File]bool) (all units.Tally, open int) {
	first, end := 0, len(file.Steps)
	add := func(branch preproc.Branch) {
		if all = all.Plus(file.LinesIn(branch).Tally); c.reads.Status(file, branch) == coverage.Doubtful {
			open += file.LinesIn(branch).GPU()
		}
	}
	if opener < 0 {
		add(0)
	} else {
		first, end = opener, int(file.Steps[opener].Next)
	}
	for n := first; n < end; n++ {
		step := &file.Steps[n]
		isDoubtful := c.reads.Status(file, step.In) == coverage.Doubtful
		switch step.Op {
		case preproc.If, preproc.Elif, preproc.Else:
			add(step.After)
		case preproc.Include:
			if to := file.EdgeAt(n).To; isDoubtful && to != nil && !counted[to] && c.reads.Status(to, 0) == coverage.Doubtful {
				counted[to] = true
				more, moreOpen := c.linesUnder(to, -1, counted)
				all, open = all.Plus(more), open+moreOpen
			}
		case preproc.Define:
			if isDoubtful && opener >= 0 && c.groups[step.Operand] != nil {
				derived := c.evidenceOf(step.Operand)
				all = all.Plus(derived.effects[on].only)
				// Whether the definition is read or not, that macro is settled.
				open += min(derived.largestGain(), mostLines)
			}
		}
	}
	return all.AtMost(mostLines), open
}

// mostLines keeps sums from overflowing, since macros that define each other can count the same lines again and again.
const mostLines = 1 << 30

// isNumber reports whether conditions compare the macro with more than 0 and 1.
func (e *evidence) isNumber() bool { return len(e.values) > len([]value{off, on}) }

func (e *evidence) largestGain() (largest int) {
	for _, effect := range e.effects {
		largest = max(largest, effect.gain)
	}
	return largest
}

// valuesOf returns off, on, and a few values that conditions compare a macro with.
func (c *conditions) valuesOf(macro string) []value {
	const most = 8
	values := []value{off, on}
	for _, g := range c.groups[macro] {
		for _, step := range g.branches() {
			condition := g.file.Steps[step].Condition
			for at := 0; at+2 < len(condition) && len(values) < most; at++ {
				if v := comparedValue(condition[at+1], condition[at+2]); condition[at] == macro && v != "0" && !slices.Contains(values, v) {
					values = append(values, v)
				}
			}
		}
	}
	return values
}

// comparedValue returns a value on the edge of a comparison, or off if the words are none.
func comparedValue(operator, operand string) value {
	number, err := strconv.Atoi(operand)
	switch {
	case err != nil && !preproc.IsIdentifier(operand):
	case operator == "==" || operator == "!=" || operator == ">=" || operator == "<":
		return value(operand)
	case err == nil && (operator == ">" || operator == "<="):
		return value(strconv.Itoa(number + 1))
	}
	return off
}

// assumption gives one macro a value, and knows of the others only what is chosen already.
type assumption struct {
	*conditions
	macro  string
	value  value
	values []value
}

func (a assumption) Macro(name string) (*preproc.Macro, preproc.Truth) {
	v := a.value
	if chosen, ok := a.choices[name]; name != a.macro && ok && !chosen.withdrawn {
		v = chosen.value
	} else if name != a.macro {
		// The names that it is compared with are constants, and need only differ.
		if n := slices.Index(a.values, value(name)); n >= 0 {
			return preproc.Value(strconv.Itoa(mostLines + n)), preproc.True
		}
		return nil, preproc.Unknown
	}
	if v == off {
		return nil, preproc.False
	}
	return preproc.Value(string(v)), preproc.True
}

func (assumption) HasInclude(string) preproc.Truth { return preproc.Unknown }
