// Package ptx runs NVIDIA's virtual assembly for one thread, as its manual defines it. It has the instructions
// that the toolkit's own device functions compile to. An approximate instruction gives the nearest value.
package ptx

import (
	"encoding/binary"
	"fmt"
)

// Module is a parsed file of PTX. Each register and variable has one place, so functions cannot recurse or run at once.
type Module struct {
	functions map[string]*function
	registers []uint64 // constants are among them
	memory    []byte   // all state spaces
	carry     uint64
}

type function struct {
	parameters []variable
	result     variable
	steps      []step
}

type variable struct{ address, size int }

// step is one instruction. If it has no action, it jumps.
type step struct {
	guard  int    // a register
	skipIf uint64 // the value of the guard
	action func()
	target *int
}

func (m *Module) bytesOf(v variable) []byte { return m.memory[v.address : v.address+v.size] }

func (m *Module) allocate(size int) variable {
	m.memory = append(m.memory, make([]byte, size)...)
	return variable{len(m.memory) - size, size}
}

func (m *Module) load(address uint64, size int) uint64 {
	var wide [8]byte
	copy(wide[:size], m.memory[address:])
	return binary.LittleEndian.Uint64(wide[:])
}

func (m *Module) store(address uint64, size int, value uint64) {
	var wide [8]byte
	binary.LittleEndian.PutUint64(wide[:], value)
	copy(m.memory[address:], wide[:size])
}

// Call runs a function whose parameters all are pointers, to some buffers in global memory.
func (m *Module) Call(name string, buffers ...[]byte) error {
	f := m.functions[name]
	if f == nil || len(f.parameters) != len(buffers) {
		return fmt.Errorf("there is no function %s with %d parameters", name, len(buffers))
	}
	end := len(m.memory)
	for i, buffer := range buffers {
		m.store(uint64(f.parameters[i].address), 8, uint64(len(m.memory)))
		m.memory = append(m.memory, buffer...)
	}
	m.run(f)
	rest := m.memory[end:]
	for _, buffer := range buffers {
		rest = rest[copy(buffer, rest):]
	}
	m.memory = m.memory[:end]
	return nil
}

func (m *Module) run(f *function) {
	for next := 0; next < len(f.steps); {
		s := &f.steps[next]
		switch next++; {
		case m.registers[s.guard] == s.skipIf:
		case s.action != nil:
			s.action()
		default:
			next = *s.target
		}
	}
}
