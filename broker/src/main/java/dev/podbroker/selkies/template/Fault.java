package dev.podbroker.selkies.template;

/** A mistake found where file and line are not known. It becomes a {@link TemplateException} further up. */
final class Fault extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Fault(String reason) {
        super(reason, null, false, false);
    }

    String reason() {
        return String.valueOf(getMessage());
    }
}
