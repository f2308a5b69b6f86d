"""From turns and spans to entities and facts. Nothing here touches a graph."""
