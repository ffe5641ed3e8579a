package dev.podbroker.server;

import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.context.LifecycleAutoConfiguration;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.reactor.netty.autoconfigure.NettyReactiveWebServerAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.reactive.HttpHandler;

/** The web server of a controller alone. The front door answers all its requests, so it starts without WebFlux. */
@Configuration(proxyBeanMethods = false)
@ImportAutoConfiguration({
    NettyReactiveWebServerAutoConfiguration.class,
    SslAutoConfiguration.class,
    LifecycleAutoConfiguration.class
})
class ProbesConfiguration {
    /** Spring Boot starts no server without one. */
    @Bean
    HttpHandler httpHandler() {
        return (request, response) -> {
            response.setStatusCode(HttpStatus.NOT_FOUND);
            return response.setComplete();
        };
    }
}
