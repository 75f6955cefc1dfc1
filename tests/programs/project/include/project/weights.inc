0.25f, 0.5f * radius, 0.25f
