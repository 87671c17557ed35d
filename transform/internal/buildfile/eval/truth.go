package eval

// Truth is whether a test holds. The constants are ordered from false to true.
type Truth uint8

// The truths. There are two for unknown, because a test of the platform that cannot be read calls for more care than any other.
const (
	No       Truth = iota
	Doubtful       // unknown, and it may depend on the GPU's maker or on the release
	Maybe          // unknown, and it has nothing to do with either
	Yes
)

func truthOf(b bool) Truth {
	if b {
		return Yes
	}
	return No
}

func (t Truth) not() Truth {
	switch t {
	case Yes:
		return No
	case No:
		return Yes
	}
	return t
}

func (t Truth) and(other Truth) Truth { return min(t, other) }

func (t Truth) or(other Truth) Truth { return t.not().and(other.not()).not() }
