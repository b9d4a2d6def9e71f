package java.neuroflake;

/**
 * A call to a hook that is put into methods of the JDK or of a well-known library.
 *
 * <p>A method is given by its name and the start of its descriptor, such as "poll(J". A hook is
 * given as a call, such as "Waits.limited(1,2,what)". Its arguments are "this", "this.field", a
 * parameter's position, "#" and a number, or "what" for the patch's label. It takes references as
 * Object, and the label as String.
 */
final class Patch {
  /** Where the hook is called. */
  enum Place {
    ENTRY,
    /** At entry. The method returns what the hook does, unless that is null or false. */
    INSTEAD,
    /** At entry. The hook's result replaces the parameter that is its first argument. */
    PARAMETER,
    /** Before each return. */
    EXIT,
    /** Before each return. The hook takes the result first, and returns the one to use. */
    RESULT,
    /** Before each call of the member. The hook takes only the call's receiver. */
    BEFORE_CALL,
    /** After each call of the member. The hook takes the result first, and returns one. */
    CALL_RESULT,
    /** Before each read of the member, a field. The hook takes its owner first. */
    BEFORE_GET,
    /** Before each write of the member, an int field. The hook takes its owner first. */
    BEFORE_PUT
  }

  final Place place;
  final String method;
  final String member;
  final String hookClass;
  final String hookName;
  final String[] arguments;
  /** The label, or null for the name of the patched method. */
  String what;

  Patch(Place place, String method, String member, String hook) {
    this.place = place;
    this.method = method;
    this.member = member;
    int dot = hook.indexOf('.');
    int open = hook.indexOf('(');
    hookClass = "java/neuroflake/".concat(hook.substring(0, dot));
    hookName = hook.substring(dot + 1, open);
    String list = hook.substring(open + 1, hook.length() - 1);
    arguments = list.isEmpty() ? new String[0] : list.split(",");
  }
}
