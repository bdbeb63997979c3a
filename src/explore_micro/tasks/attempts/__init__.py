"""Scored attempts: does an agent keep exploring when it should deliver?"""
