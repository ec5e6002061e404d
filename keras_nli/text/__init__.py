"""From text to token ids, and from token ids to pretrained vectors."""
