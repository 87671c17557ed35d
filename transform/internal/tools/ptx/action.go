package ptx

import "strings"

// action returns what an instruction does to registers and memory, or nil for an unknown one.
func (s *scope) action(op *opcode, operands []string) func() {
	m := s.Module
	op.take("param", "local", "global")
	switch {
	case op.name == "call":
		op.take("uni")
		return s.call(operands)
	case len(op.types) == 0 || len(operands) < 2 || len(operands) > 5:
		return nil
	case op.name == "mov" || op.name == "cvta":
		op.take("to")
		return m.move(op.types[0], s.vector(operands[0]), s.vector(operands[1]))
	case op.name == "ld" || op.name == "st":
		return s.transfer(op, operands)
	case op.name == "atom":
		return s.atomic(op, operands)
	}
	compute, at := m.operation(op), [5]int{}
	if compute == nil {
		return nil
	}
	for i, text := range append(operands, "0", "0", "0")[:len(at)] {
		at[i] = s.register(text)
	}
	return func() {
		r := m.registers
		r[at[0]] = compute(r[at[1]], r[at[2]], r[at[3]], r[at[4]])
	}
}

func (m *Module) operation(op *opcode) operation {
	switch k := op.types[0]; {
	case op.name == "selp":
		return func(a, b, c, _ uint64) uint64 { return choose(c != 0, a, b) }
	case op.name == "set" || op.name == "setp":
		return comparison(op)
	case op.name == "cvt":
		return conversion(op)
	case k.isFloat():
		return k.each(k, floatOperation(op, k.Format))
	default:
		return m.integerOperation(op, k)
	}
}

// move also joins the elements of a vector, or splits a value into them.
func (m *Module) move(k kind, to, from []int) func() {
	bits := k.Bits * k.count
	source, target := kind{Format: Format{Bits: bits / len(from)}}, kind{Format: Format{Bits: bits / len(to)}}
	return func() {
		var value uint64
		for i, place := range from {
			value |= source.extend(m.registers[place]) << (i * source.Bits)
		}
		for i, place := range to {
			m.registers[place] = target.extend(value >> (i * target.Bits))
		}
	}
}

func (s *scope) transfer(op *opcode, operands []string) func() {
	op.take("nc")
	op.take("v2", "v4")
	m, k, isLoad := s.Module, op.types[0], op.name == "ld"
	address, places := s.address(operands[choose(isLoad, 1, 0)]), s.vector(operands[choose(isLoad, 0, 1)])
	return func() {
		first := address()
		for i, place := range places {
			if at := first + uint64(i*k.bytes()); isLoad {
				m.registers[place] = k.extend(m.load(at, k.bytes()))
			} else {
				m.store(at, k.bytes(), m.registers[place])
			}
		}
	}
}

func (s *scope) atomic(op *opcode, operands []string) func() {
	m, k := s.Module, op.types[0]
	var compute operation
	switch op.name = op.take("add", "and", "or", "xor", "min", "max", "exch", "cas", "inc", "dec"); op.name {
	case "exch":
		compute = func(_, b, _, _ uint64) uint64 { return b }
	case "cas":
		compute = k.each(k, func(old, b, c, _ uint64) uint64 { return choose(old == b, c, old) })
	case "inc":
		compute = k.each(k, func(old, b, _, _ uint64) uint64 { return choose(old >= b, 0, old+1) })
	case "dec":
		compute = k.each(k, func(old, b, _, _ uint64) uint64 { return choose(old == 0 || old > b, b, old-1) })
	default:
		if !op.has("noftz") && k.Format == single { // as in global memory
			op.modifiers = append(op.modifiers, "ftz")
		}
		compute = m.operation(op)
	}
	if compute == nil || len(operands) < 3 {
		return nil
	}
	result, address, b, c := s.register(operands[0]), s.address(operands[1]), s.register(operands[2]), s.register(operands[len(operands)-1])
	return func() {
		old := m.load(address(), k.bytes())
		m.store(address(), k.bytes(), compute(old, m.registers[b], m.registers[c], 0))
		m.registers[result] = old
	}
}

// call takes the operands (result), function, (arguments).
func (s *scope) call(operands []string) func() {
	if len(operands) != 3 || s.functions[operands[1]] == nil {
		return nil
	}
	m, callee, result := s.Module, s.functions[operands[1]], s.variables[strings.Trim(operands[0], "()")]
	var arguments []variable
	for name := range strings.SplitSeq(operands[2], ",") {
		arguments = append(arguments, s.variables[strings.Trim(name, "() \t\r\n")])
	}
	return func() {
		for i, argument := range arguments {
			copy(m.bytesOf(callee.parameters[i]), m.bytesOf(argument))
		}
		m.run(callee)
		copy(m.bytesOf(result), m.bytesOf(callee.result))
	}
}
