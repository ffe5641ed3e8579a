package dev.podbroker.kubernetes;

import dev.podbroker.catalog.Cause;
import dev.podbroker.session.StartException;
import dev.podbroker.store.StaleWriteException;
import dev.podbroker.store.StoreException;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.util.Optional;
import java.util.function.Supplier;

/** What the API server's errors mean to us. */
public final class ApiErrors {
    private ApiErrors() {}

    /** The API server's own words if it answered, else the root of the failure. */
    public static String describe(Throwable failure) {
        Throwable cause = failure;
        while (true) {
            if (cause instanceof KubernetesClientException api
                    && api.getStatus() != null
                    && api.getStatus().getMessage() != null) {
                boolean missing = api.getCode() == HttpURLConnection.HTTP_NOT_FOUND;
                return api.getStatus().getMessage().strip() + (missing ? "; has `podbroker install` been run?" : "");
            }
            if (cause.getCause() == null) {
                return cause.toString();
            }
            cause = cause.getCause();
        }
    }

    /** Whether the object has changed or gone. A namespace that is missing is a fault to report, and no race. */
    public static boolean isStale(KubernetesClientException failure) {
        boolean noNamespace = Optional.ofNullable(failure.getStatus())
                .map(Status::getDetails)
                .filter(details -> "namespaces".equals(details.getKind()))
                .isPresent();
        return failure.getCode() == HttpURLConnection.HTTP_CONFLICT
                || (failure.getCode() == HttpURLConnection.HTTP_NOT_FOUND && !noNamespace);
    }

    /** Runs a call, and gives its failure as the ports describe it. */
    public static <T> T call(String name, Supplier<T> call) {
        try {
            return call.get();
        } catch (KubernetesClientException e) {
            throw isStale(e)
                    ? new StaleWriteException(name)
                    : new StoreException("The Kubernetes API failed: " + describe(e), e);
        }
    }

    /** For a write that a change or a deletion has made needless. The watch brings that change, and with it another look. */
    public static void unlessStale(Runnable write) {
        try {
            write.run();
        } catch (KubernetesClientException e) {
            if (!isStale(e)) {
                throw e;
            }
        }
    }

    public static void run(String name, Runnable call) {
        var unused = call(name, () -> {
            call.run();
            return true;
        });
    }

    /** Tells a refusal that waiting may cure from one that needs an admin. */
    public static StartException ofStart(KubernetesClientException failure) {
        String message = describe(failure);
        if (message.contains("exceeded quota") || message.contains("status unknown for quota")) {
            return StartException.forNow(new Cause("QuotaExceeded", "Waiting for room in the quota: " + message));
        }
        if (message.contains("serviceaccount \"default\" not found") || message.contains("being terminated")) {
            return StartException.forNow(new Cause("WaitingForNamespace", "Waiting for your namespace: " + message));
        }
        return switch (failure.getCode()) {
            case 400, 403, 413, 422 ->
                StartException.forGood(new Cause("RefusedByCluster", "The cluster refused: " + message));
            default -> StartException.forNow(new Cause("ClusterUnavailable", "Waiting for the cluster: " + message));
        };
    }
}
