package state

import (
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// callSetting gets, sets or clears something that the whole process shares.
func (f *frame) callSetting(use library.Use) value {
	result := computed(f.target().and(f.operands()))
	for _, setting := range f.dialect().Settings(f.method, f.op) {
		at, entry := place{root: f.root(root{kind: settingRoot, name: setting.Name})}, variable
		if setting.Keyed {
			entry = f.asKey(f.arg(0))
		}
		switch {
		case setting.Folder:
			if entry.isLiteral() {
				return value{constant: &constant{"${" + string(entry) + "}", ir.Text, f.method.Class.File, f.op}, traits: isName}
			}
		case use == library.Consults && f.link.Effect == library.Sleeps: // On timers that another test has faked, it never ends.
			if f.test != nil && (f.flags|f.op.Flags)&ir.Deferred == 0 {
				f.reached(f.read(at, entry).all(), raisesError, aLiteral)
			}
		case use == library.Consults:
			result.origins = result.and(f.read(at, entry))
			result.place = at
			if setting.Keyed || f.link.Effect != library.GetsGlobal {
				result.traits = isName // A copy, which can be put back but not changed.
			}
		case use == library.Unconfigures || setting.Usual:
			f.write(write{Access: f.access(at, entry), change: restores})
		default:
			f.ownWrite(at, entry, sets, f.lastArg())
			result.place, result.traits = at, isName // The old value, which may be put back.
		}
	}
	return result
}

// overrideSettings handles a call that gives its receiver a zone or a locale of its own, in place of the default.
func (f *frame) overrideSettings(receiver value) value {
	defaults, given := f.defaults(), f.operands()
	override := func(v *value) { v.origins = v.without(defaults).and(given) }
	f.update(f.op.Target, override)
	override(&receiver)
	return receiver
}

// defaults returns the reads of settings that are no entry of a table, such as the zone and the locale.
func (m *machine) defaults() (s set) {
	for i := range m.reads {
		if r := &m.reads[i]; r.root.kind == settingRoot && r.key == variable {
			s |= readBit(i)
		}
	}
	return s
}
