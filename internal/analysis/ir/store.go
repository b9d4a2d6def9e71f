package ir

import (
	"bytes"
	"slices"
	"unsafe"

	"github.com/vmihailenco/msgpack/v5"
)

// storedFile is a File without the pointers that lead back, which its declarations tag "-".
type storedFile struct {
	File                   *File
	Outer                  []int // For each class, the position of the one around it, or -1.
	Namespace              int
	Imports, StaticImports []string
	Counts                 []int // For each body, of its operations and of its operands.
	// The operations are most of a file, so they are kept as they lie in memory.
	Ops, Operands []byte
}

// Store returns a lowered file, before it is linked, as bytes that only the same build of the program can read.
func (f *File) Store() ([]byte, error) {
	position := make(map[*Class]int, len(f.Classes))
	for i, class := range f.Classes {
		position[class] = i + 1
	}
	s := storedFile{File: f, Namespace: position[f.Namespace] - 1, Imports: f.Imports.flat(), StaticImports: f.StaticImports.flat()}
	for _, class := range f.Classes {
		s.Outer = append(s.Outer, position[class.Outer]-1)
		for m := range class.Bodies {
			s.Counts = append(s.Counts, len(m.Ops), len(m.Operands))
			s.Ops, s.Operands = append(s.Ops, bytesOf(m.Ops)...), append(s.Operands, bytesOf(m.Operands)...)
		}
	}
	var out bytes.Buffer
	out.Grow(2 * len(s.Ops))
	encoder := msgpack.GetEncoder()
	defer msgpack.PutEncoder(encoder)
	encoder.Reset(&out)
	encoder.UseArrayEncodedStructs(true)
	encoder.UseCompactInts(true)
	err := encoder.Encode(&s)
	return slices.Clone(out.Bytes()), err
}

// Restore returns the file that Store was given, apart from its Offsets.
func Restore(stored []byte, dialect Dialect) (*File, error) {
	var s storedFile
	if err := msgpack.Unmarshal(stored, &s); err != nil {
		return nil, err
	}
	f, ops, operands := s.File, fromBytes[Op](s.Ops), fromBytes[Ref](s.Operands)
	f.Dialect, f.Imports, f.StaticImports = dialect, importsOf(s.Imports), importsOf(s.StaticImports)
	if s.Namespace >= 0 {
		f.Namespace = f.Classes[s.Namespace]
	}
	for i, class := range f.Classes {
		if class.File = f; s.Outer[i] >= 0 {
			class.Outer = f.Classes[s.Outer[i]]
		}
		for _, field := range class.Fields {
			field.Class = class
		}
		for m := range class.Bodies {
			m.Class, m.Ops, m.Operands = class, slices.Clip(ops[:s.Counts[0]]), slices.Clip(operands[:s.Counts[1]])
			ops, operands, s.Counts = ops[len(m.Ops):], operands[len(m.Operands):], s.Counts[2:]
		}
	}
	return f, nil
}

func bytesOf[T Op | Ref](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(*new(T))))
}

func fromBytes[T Op | Ref](stored []byte) []T {
	values := make([]T, len(stored)/int(unsafe.Sizeof(*new(T))))
	copy(bytesOf(values), stored)
	return values
}

func (imports Imports) flat() (names []string) {
	for _, i := range imports {
		names = append(names, i.simple, i.qualified)
	}
	return names
}

func importsOf(names []string) Imports {
	imports := make(Imports, len(names)/2)
	for i := range imports {
		imports[i] = imported{names[2*i], names[2*i+1]}
	}
	return imports
}
