package dev.podbroker.doctor;

import dev.podbroker.doctor.Rights.Right;
import dev.podbroker.work.Errands;
import io.fabric8.kubernetes.api.model.authorization.v1.ResourceAttributes;
import io.fabric8.kubernetes.api.model.authorization.v1.SubjectAccessReview;
import io.fabric8.kubernetes.api.model.authorization.v1.SubjectAccessReviewSpec;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Asks the API server what each service account may do, so that it does not matter how a right was granted. */
record RightsCheck(Installation installation, String gateway, String controller) implements Check {
    private static final String RESTORE = "Run helm upgrade, or without the chart apply infra/rbac.yaml.";

    /** A hundred questions, from a laptop that may be far away. */
    private static final int AT_ONCE = 8;

    @Override
    public void run(Consumer<Diagnosis> report) {
        if (examine(gateway, "--gateway-account", Rights.ofGateway(installation.settings()), report)
                && !gateway.equals(controller)) {
            List<Right> excess = those(gateway, Rights.beyondGateway(), true);
            if (!excess.isEmpty()) {
                report.accept(Diagnosis.warning(
                        gateway + " faces the internet, and may " + describe(excess) + ".",
                        "Remove the binding that grants this: the gateway needs none of it."));
            }
        }
        if (examine(controller, "--controller-account", Rights.ofController(installation.settings()), report)
                && installation.apps().stream()
                        .anyMatch(app -> app.spec().container == null && app.spec().bundle != null)) {
            List<Right> lacking = those(controller, Rights.forBundles(), false);
            report.accept(
                    lacking.isEmpty()
                            ? Diagnosis.ok(controller + " may run Selkies bundles.")
                            : Diagnosis.failure(
                                    "An app has a Selkies bundle, and " + controller + " may not " + describe(lacking)
                                            + ".",
                                    "Set selkies.enabled in the chart's values."));
        }
    }

    /** Returns whether the account exists. */
    private boolean examine(String account, String flag, List<Right> needed, Consumer<Diagnosis> report) {
        if (installation
                        .client()
                        .serviceAccounts()
                        .inNamespace(installation.namespace())
                        .withName(account)
                        .get()
                == null) {
            report.accept(Diagnosis.failure(
                    "There is no service account " + account + ".",
                    RESTORE + " If yours has another name, give " + flag + "."));
            return false;
        }
        List<Right> lacking = those(account, needed, false);
        report.accept(
                lacking.isEmpty()
                        ? Diagnosis.ok(account + " has the " + needed.size() + " rights that it needs.")
                        : Diagnosis.failure(account + " may not " + describe(lacking) + ".", RESTORE));
        return true;
    }

    private List<Right> those(String account, List<Right> rights, boolean allowed) {
        Errands askers = new Errands("reviews", AT_ONCE);
        List<CompletableFuture<Boolean>> answers = rights.stream()
                .map(right -> askers.run(() -> allows(account, right)))
                .toList();
        try {
            return IntStream.range(0, rights.size())
                    .filter(i -> answers.get(i).join() == allowed)
                    .mapToObj(rights::get)
                    .toList();
        } catch (CompletionException e) {
            throw Errands.unwrap(e);
        }
    }

    private boolean allows(String account, Right right) {
        String namespace = installation.namespace();
        String[] resource = right.resource().split("/", 2);
        ResourceAttributes action = new ResourceAttributes();
        action.setVerb(right.verb());
        action.setGroup(right.group());
        action.setResource(resource[0]);
        action.setSubresource(resource.length > 1 ? resource[1] : null);
        action.setName(right.name());
        action.setNamespace(right.everywhere() ? null : namespace);
        SubjectAccessReviewSpec question = new SubjectAccessReviewSpec();
        question.setUser("system:serviceaccount:" + namespace + ":" + account);
        question.setGroups(
                List.of("system:authenticated", "system:serviceaccounts", "system:serviceaccounts:" + namespace));
        question.setResourceAttributes(action);
        SubjectAccessReview review = new SubjectAccessReview();
        review.setSpec(question);
        return installation
                .client()
                .authorization()
                .v1()
                .subjectAccessReview()
                .create(review)
                .getStatus()
                .getAllowed();
    }

    private static String describe(List<Right> rights) {
        return rights.stream()
                .collect(Collectors.groupingBy(
                        Right::target, LinkedHashMap::new, Collectors.mapping(Right::verb, Collectors.joining(", "))))
                .entrySet()
                .stream()
                .map(verbs -> verbs.getValue() + " " + verbs.getKey())
                .collect(Collectors.joining("; "));
    }
}
