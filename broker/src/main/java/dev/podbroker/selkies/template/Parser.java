package dev.podbroker.selkies.template;

import dev.podbroker.selkies.template.Token.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Builds the bodies of a file and of the templates that it defines. */
final class Parser {
    private final String file;
    private final Tokens tokens;
    private final Map<String, List<Node>> definitions = new HashMap<>();
    private final List<Node.Include> includes = new ArrayList<>();

    Parser(String file, Tokens tokens) {
        this.file = file;
        this.tokens = tokens;
    }

    /** The bodies by name. The file's own has the file's name. */
    Map<String, List<Node>> definitions() {
        PipelineParser scope = new PipelineParser(tokens);
        List<Node> body = new ArrayList<>();
        while (tokens.peek().kind() != Kind.END_OF_FILE) {
            if (opens("define")) {
                Token keyword = keyword();
                String name = name();
                close();
                define(keyword, name, definedBody(keyword));
            } else {
                body.add(node(scope));
            }
        }
        define(tokens.peek(), file, body);
        for (Node.Include include : includes) {
            if (!definitions.containsKey(include.name())) {
                throw new TemplateException(file, include.line(), "template \"" + include.name() + "\" not defined");
            }
        }
        return Map.copyOf(definitions);
    }

    private Node node(PipelineParser scope) {
        Token first = tokens.next();
        if (first.kind() == Kind.TEXT) {
            return new Node.Verbatim(first.line(), Bytes.encode(first.text()));
        }
        Token word = tokens.peek();
        return switch (word.kind() == Kind.WORD ? word.text() : "") {
            case "if", "with", "range" -> scope.within(() -> control(tokens.next(), scope));
            case "template", "block" -> include(tokens.next(), scope);
            case "define" -> throw tokens.error(word, "{{define}} must not be inside another block");
            case "else", "end" -> throw tokens.error(word, "unexpected {{" + word.text() + "}}");
            default -> new Node.Action(first.line(), scope.action(1));
        };
    }

    private Node control(Token keyword, PipelineParser scope) {
        List<Node.Branch> branches = new ArrayList<>(List.of(branch(keyword, scope)));
        while (keyword.isWord("if") && opens("else") && tokens.peek(2).isWord("if")) {
            keyword();
            branches.add(branch(tokens.next(), scope));
        }
        List<Node> otherwise = List.of();
        if (opens("else")) {
            keyword();
            close();
            otherwise = body(keyword, scope);
        }
        end();
        return switch (keyword.text()) {
            case "if" -> new Node.If(keyword.line(), branches, otherwise);
            case "with" -> new Node.With(keyword.line(), branches.get(0), otherwise);
            default -> new Node.Range(keyword.line(), branches.get(0), otherwise);
        };
    }

    private Node.Branch branch(Token keyword, PipelineParser scope) {
        return new Node.Branch(scope.action(keyword.isWord("range") ? 2 : 1), body(keyword, scope));
    }

    private Node include(Token keyword, PipelineParser scope) {
        String name = name();
        boolean bare = keyword.isWord("template") && tokens.skip(Kind.CLOSE);
        Node.Include include = new Node.Include(keyword.line(), name, bare ? null : scope.action(1));
        if (keyword.isWord("block")) {
            define(keyword, name, definedBody(keyword));
        }
        includes.add(include);
        return include;
    }

    private List<Node> definedBody(Token keyword) {
        List<Node> body = body(keyword, new PipelineParser(tokens));
        end();
        return body;
    }

    /** Reads up to the next {@code else} or {@code end}. */
    private List<Node> body(Token keyword, PipelineParser scope) {
        return tokens.nested(() -> {
            List<Node> body = new ArrayList<>();
            while (!opens("else") && !opens("end")) {
                if (tokens.peek().kind() == Kind.END_OF_FILE) {
                    throw tokens.error(keyword, "this {{" + keyword.text() + "}} has no {{end}}");
                }
                body.add(node(scope));
            }
            return body;
        });
    }

    /** A blank definition gives way to another. */
    private void define(Token where, String name, List<Node> body) {
        List<Node> earlier = definitions.get(name);
        if (earlier == null || isBlank(earlier)) {
            definitions.put(name, body);
        } else if (!isBlank(body)) {
            throw tokens.error(where, "template \"" + name + "\" is defined twice");
        }
    }

    private static boolean isBlank(List<Node> body) {
        return body.stream()
                .allMatch(node ->
                        node instanceof Node.Verbatim text && text.bytes().isBlank());
    }

    private String name() {
        return Bytes.decode((String) tokens.literal(tokens.expect(Kind.STRING, "a template's name in quotes")));
    }

    private boolean opens(String word) {
        return tokens.peek().kind() == Kind.OPEN && tokens.peek(1).isWord(word);
    }

    private Token keyword() {
        tokens.next();
        return tokens.next();
    }

    private void end() {
        Token keyword = keyword();
        if (!keyword.isWord("end")) {
            throw tokens.error(keyword, "unexpected {{" + keyword.text() + "}}");
        }
        close();
    }

    private void close() {
        tokens.expect(Kind.CLOSE, "}}");
    }
}
