package dev.podbroker.selkies.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.crds.AppSpec;
import dev.podbroker.kubernetes.ApiErrors;
import dev.podbroker.store.StoreException;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.ExecWatch;
import java.io.OutputStream;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a session's shutdown hooks in its pods, in order. A failure is logged, and holds nothing up. */
final class Hooks {
    private static final Logger log = LoggerFactory.getLogger(Hooks.class);

    private final KubernetesClient client;
    private final BundlePods pods;

    Hooks(KubernetesClient client, BundlePods pods) {
        this.client = client;
        this.pods = pods;
    }

    static List<Run.Hook> of(AppSpec spec) {
        return Stream.ofNullable(spec.shutdownHooks)
                .flatMap(List::stream)
                .map(hook -> new Run.Hook(
                        requireNonNullElse(hook.selector, ""),
                        requireNonNullElse(hook.container, ""),
                        requireNonNullElse(hook.command, "")))
                .toList();
    }

    /** A WebSocket is opened by GET, and the API server may ask for either verb. */
    static Stream<Kinds.Right> rightsFor(AppSpec spec) {
        return of(spec).isEmpty()
                ? Stream.empty()
                : Stream.of("get", "create").map(verb -> new Kinds.Right(verb, "", "pods/exec"));
    }

    /** Returns when all are over, or their time is. */
    void run(Run run) {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(run.plan().hookSeconds());
        List<Run.Hook> hooks = run.plan().hooks();
        for (int i = 0; i < hooks.size(); i++) {
            int number = i + 1;
            attempt(run, hooks.get(i), deadline)
                    .ifPresent(why -> log.warn("Shutdown hook {} of {} failed: {}", number, run.sessionId(), why));
        }
    }

    private Optional<String> attempt(Run run, Run.Hook hook, long deadline) {
        if (deadline - System.nanoTime() <= 0) {
            return Optional.of("no time was left for it");
        }
        // An exec names its pod and no UID, so the pod is read live just before.
        Pod pod = Selector.parse(hook.selector()).stream()
                .flatMap(selector -> pods.of(run).stream().filter(selector::selects))
                .filter(each -> "Running".equals(BundlePods.status(each).getPhase()))
                .findFirst()
                .flatMap(pods::fetch)
                .orElse(null);
        return pod == null
                ? Optional.of("no running pod matches '" + hook.selector() + "'")
                : exec(pod, hook, deadline);
    }

    private Optional<String> exec(Pod pod, Run.Hook hook, long deadline) {
        String container = hook.container().isEmpty()
                ? pod.getSpec().getContainers().get(0).getName()
                : hook.container();
        try (ExecWatch exec = client.pods()
                .inNamespace(pod.getMetadata().getNamespace())
                .withName(pod.getMetadata().getName())
                .inContainer(container)
                .writingOutput(OutputStream.nullOutputStream())
                .writingError(OutputStream.nullOutputStream())
                .withReadyWaitTimeout(0)
                .exec("sh", "-c", hook.script())) {
            Integer code = exec.exitCode().get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            return Objects.equals(code, 0) ? Optional.empty() : Optional.of("it ended with code " + code);
        } catch (TimeoutException e) {
            return Optional.of("it did not finish in time");
        } catch (ExecutionException | KubernetesClientException e) {
            return Optional.of(ApiErrors.describe(e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StoreException("The next controller runs the hooks again.", e);
        }
    }
}
