package dev.podbroker.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

class ApiTest {
    @Test
    void oneObjectIsReadByAListOfItsNameAlone() {
        List<String> asked = new CopyOnWriteArrayList<>();
        DisposableServer server = HttpServer.create()
                .host("127.0.0.1")
                .handle((request, response) -> {
                    asked.add(request.uri());
                    String items = request.uri().endsWith("banner") ? "{\"metadata\": {\"name\": \"banner\"}}" : "";
                    return response.sendString(Mono.just("{\"items\": [" + items + "]}"));
                })
                .bindNow();
        Config config = Config.empty();
        config.setMasterUrl("http://127.0.0.1:" + server.port());
        try (KubernetesClient client = Clients.connect(config)) {
            var maps = client.configMaps().inNamespace("broker");

            assertThat(Api.listOne(maps, "banner").getMetadata().getName()).isEqualTo("banner");
            assertThat(Api.listOne(maps, "other")).isNull();
        } finally {
            server.disposeNow();
        }
        String list = "/api/v1/namespaces/broker/configmaps?fieldSelector=metadata.name%3D";
        assertThat(asked).containsExactly(list + "banner", list + "other");
    }
}
