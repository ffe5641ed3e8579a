package dev.podbroker.channel;

import java.util.function.Function;

/**
 * The controller's side of an operation. Every bean of this type is registered. Beans are made in every role, and the work
 * runs only in a controller, whether that leads or not.
 *
 * @param work may block. A {@link RefusedException} reaches the caller as it is, and a {@link StoreException} as a 503. It
 *     must itself refuse whatever a gateway that was taken over should not get
 */
public record Handler<Q, R>(Operation<Q, R> operation, Function<Q, R> work) {}
