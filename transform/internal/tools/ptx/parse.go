package ptx

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"strconv"
	"strings"
)

var (
	comment         = regexp.MustCompile(`//.*`)
	globalVariable  = regexp.MustCompile(`(?m)^\.global ([^=;]*)(?:= \{([^}]*)\})?;`)
	functionHeading = regexp.MustCompile(`(?m)^(?:\.visible |\.weak )?\.func\s+(?:\(([^)]*)\)\s*)?(\w+)\s*\(([^)]*)\)`)
	declaration     = regexp.MustCompile(`\.[bsuf](\d+)\s+([\w$]+)(?:\[(\d+)\])?`)
	mark            = regexp.MustCompile(`^\s*([{}]|[\w$]+:)`)
	word            = regexp.MustCompile(`[.%]?[\w$]+`)
	instruction     = regexp.MustCompile(`(?s)^(?:@(!?)(\S+)\s+)?([\w.]+)(.*)`)
	operandText     = regexp.MustCompile(`\{[^}]*\}|\([^)]*\)|[^,\s][^,]*`)
	registerName    = regexp.MustCompile(`^[%a-zA-Z_][\w$]*$`)
)

// Parse reads what nvcc -ptx writes. An instruction that it does not know is an error.
func Parse(text string) (*Module, error) {
	m := &Module{functions: map[string]*function{}}
	text = comment.ReplaceAllString(text, "")
	file := scope{Module: m, variables: map[string]variable{}}
	for _, global := range globalVariable.FindAllStringSubmatch(text, -1) {
		for _, v := range file.declare(global[1]) {
			for i, number := range strings.Fields(strings.ReplaceAll(global[2], ",", " ")) {
				value, err := strconv.ParseUint(number, 10, 8)
				if err != nil {
					return nil, err
				}
				m.bytesOf(v)[i] = byte(value)
			}
		}
	}
	text = globalVariable.ReplaceAllString(text, "")
	bodies := functionHeading.Split(text, -1)[1:]
	for i, heading := range functionHeading.FindAllStringSubmatch(text, -1) {
		// Callers above hold the function of a prototype, which its definition fills in.
		if m.functions[heading[2]] == nil {
			m.functions[heading[2]] = new(function)
		}
		s := scope{Module: m, variables: maps.Clone(file.variables), places: map[string]int{}, labels: map[string]*int{}}
		if err := s.define(m.functions[heading[2]], heading[1], heading[3], bodies[i]); err != nil {
			return nil, fmt.Errorf("%s: %w", heading[2], err)
		}
	}
	return m, nil
}

// scope has the names of one function.
type scope struct {
	*Module
	variables map[string]variable
	places    map[string]int // in Module.registers
	labels    map[string]*int
	hidden    []map[string]int // by each open block: the places that its registers' names have outside it
	err       error            // of an operand
}

func (s *scope) declare(text string) (declared []variable) {
	for _, parts := range declaration.FindAllStringSubmatch(text, -1) {
		bits, _ := strconv.Atoi(parts[1])  // only digits
		count, _ := strconv.Atoi(parts[3]) // or nothing, for one
		s.variables[parts[2]] = s.allocate(bits / 8 * max(count, 1))
		declared = append(declared, s.variables[parts[2]])
	}
	return declared
}

func (s *scope) define(f *function, result, parameters, body string) error {
	for _, v := range s.declare(result) {
		f.result = v
	}
	f.parameters = s.declare(parameters)
	for statement := range strings.SplitSeq(body, ";") {
		switch statement = s.takeMarks(statement, len(f.steps)); {
		case strings.HasPrefix(statement, ".param") || strings.HasPrefix(statement, ".local"):
			s.declare(statement)
		case strings.HasPrefix(statement, ".reg"):
			s.shadow(statement)
		case statement == "" || strings.HasPrefix(statement, ".pragma"):
		default:
			next, ok := s.step(statement)
			if !ok || s.err != nil {
				return fmt.Errorf("cannot run %q", statement)
			}
			f.steps = append(f.steps, next)
		}
	}
	return nil
}

// takeMarks handles the braces and labels before a statement, and returns the rest.
func (s *scope) takeMarks(statement string, position int) string {
	for found := mark.FindStringSubmatch(statement); found != nil; found = mark.FindStringSubmatch(statement) {
		switch last := len(s.hidden) - 1; {
		case found[1] == "{":
			s.hidden = append(s.hidden, map[string]int{})
		case found[1] == "}" && last >= 0:
			maps.Copy(s.places, s.hidden[last])
			s.hidden = s.hidden[:last]
		default:
			*s.label(strings.TrimSuffix(found[1], ":")) = position
		}
		statement = statement[len(found[0]):]
	}
	return strings.TrimSpace(statement)
}

// shadow gives the names that a block declares new registers.
func (s *scope) shadow(declaration string) {
	for _, name := range word.FindAllString(declaration, -1) {
		if len(s.hidden) > 0 && registerName.MatchString(name) {
			s.hidden[len(s.hidden)-1][name] = s.register(name)
			delete(s.places, name)
		}
	}
}

func (s *scope) step(statement string) (next step, ok bool) {
	parts := instruction.FindStringSubmatch(statement)
	if parts == nil {
		return next, false
	}
	next.guard = s.register("1")
	if parts[2] != "" {
		next.guard, next.skipIf = s.register(parts[2]), uint64(len(parts[1]))
	}
	op, operands := parseOpcode(parts[3]), operandText.FindAllString(parts[4], -1)
	switch op.name {
	case "ret":
		end := math.MaxInt
		next.target = &end
	case "bra":
		next.target = s.label(strings.TrimSpace(parts[4]))
	default:
		next.action = s.action(op, operands)
		return next, next.action != nil && len(op.modifiers) == 0
	}
	return next, true
}

func (s *scope) label(name string) *int {
	if s.labels[name] == nil {
		s.labels[name] = new(int)
	}
	return s.labels[name]
}

// register returns the place of a register, a number or the address of a variable.
func (s *scope) register(text string) int {
	text = strings.TrimSpace(text)
	v, isVariable := s.variables[text]
	if place, ok := s.places[text]; ok && !isVariable {
		return place
	}
	value := uint64(v.address)
	if !isVariable && !registerName.MatchString(text) {
		digits, negative := strings.CutPrefix(strings.TrimSuffix(text, "U"), "-")
		if len(digits) > 2 && digits[0] == '0' && strings.ContainsAny(digits[1:2], "fFdD") { // the bits of a float or a double
			digits = "0x" + digits[2:]
		}
		var err error
		if value, err = strconv.ParseUint(digits, 0, 64); err != nil {
			s.err = err
		}
		if negative {
			value = -value
		}
	}
	s.places[text], s.registers = len(s.registers), append(s.registers, value)
	return s.places[text]
}

// vector returns the places of the elements of {a, b}, or that of a plain operand.
func (s *scope) vector(text string) (places []int) {
	for element := range strings.SplitSeq(strings.Trim(text, "{} "), ",") {
		places = append(places, s.register(element))
	}
	return places
}

// address returns what computes [base] or [base+offset].
func (s *scope) address(text string) func() uint64 {
	terms := strings.Split(strings.Trim(text, "[] ")+"+0", "+")
	m, base, offset := s.Module, s.register(terms[0]), s.register(terms[1])
	return func() uint64 { return m.registers[base] + m.registers[offset] }
}
